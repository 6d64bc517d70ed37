// A link to one chat ends in #token=…, which no server sees. It is kept for this tab alone.

const address = new URL(location);
const given = new URLSearchParams(address.hash.slice(1)).get("token");
const name = () => `token ${address.searchParams.get("session")}`;

if (given) {
  address.searchParams.set("session", given.split("_")[1] ?? address.searchParams.get("session"));
  try {
    sessionStorage.setItem(name(), given);
    address.hash = "";
  } catch {} // With storage blocked, a reload needs it in the address.
  history.replaceState(null, "", address);
}

function kept() {
  try {
    return sessionStorage.getItem(name());
  } catch {
    return null;
  }
}

export const token = given ?? kept();

// A link that differs only in its token does not load the page again by itself.
addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
