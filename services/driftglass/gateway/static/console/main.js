// Shows the screen that the address names, and takes the keyboard's shortcuts.

import { calls, hasKey, setKey } from "./calls.js";
import { loadInbox, moveInInbox, showMore } from "./inbox.js";
import { loadPersonas } from "./personas.js";
import { decide, loadSession, moveAmongFlags } from "./session.js";

const $ = (id) => document.getElementById(id);
const on = (id, name, listener) => $(id).addEventListener(name, listener);

// Each screen's loader returns a function that draws it.
const SCREENS = {
  inbox: { element: "inbox", load: loadInbox, keys: { j: () => moveInInbox(1), k: () => moveInInbox(-1) } },
  personas: { element: "comparison", load: loadPersonas, keys: {} },
  session: {
    element: "chat",
    load: loadSession,
    keys: {
      j: () => moveAmongFlags(1),
      k: () => moveAmongFlags(-1),
      h: () => decide("handled"),
      m: () => decide("mistaken"),
      Escape: () => $("to-inbox").click(),
    },
  },
};
const MESSAGES = {
  unauthorized: "That key is wrong, or has been revoked.",
  forbidden: "That key does not have the review scope.",
  not_found: "This conversation has expired or was deleted, or it belongs to another app.",
};

let [shown, retry] = [null, null];

function reveal(element) {
  for (const id of ["sign-in", "inbox", "comparison", "chat", "panel"]) $(id).hidden = id !== element;
  $("sign-out").hidden = !hasKey();
}

async function attempt(work) {
  $("error").hidden = true;
  try {
    await work();
  } catch ({ code, message }) {
    const refused = ["unauthorized", "forbidden"].includes(code);
    $("error").firstElementChild.textContent = MESSAGES[code] ?? message;
    $("error").lastElementChild.hidden = code in MESSAGES;
    $("error").hidden = refused && !hasKey();
    retry = () => attempt(work);
    if (refused) signIn();
  }
}

function signIn() {
  setKey((shown = null));
  reveal("sign-in");
  $("key").focus();
}

async function route() {
  const { hash } = location;
  const [, name, query] = hash.match(/^#?(\w*)\??(.*)/);
  const screen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : SCREENS.inbox;
  const draw = await screen.load(Object.fromEntries(new URLSearchParams(query)), attempt);
  if (hash !== location.hash) return;
  reveal((shown = screen).element);
  draw();
  if (screen === SCREENS.inbox) $("to-inbox").href = hash || "#inbox";
  $("to-inbox").ariaCurrent = screen === SCREENS.inbox ? "page" : null;
  $("to-personas").ariaCurrent = screen === SCREENS.personas ? "page" : null;
}

for (const [form, name] of [["filters", "inbox"], ["span", "personas"]]) {
  const chosen = () => [...new FormData($(form))].filter(([, value]) => value);
  on(form, "change", () => (location.hash = `${name}?${new URLSearchParams(chosen())}`));
  on(form, "submit", (event) => event.preventDefault());
}
on("sign-in", "submit", (event) => {
  event.preventDefault();
  setKey($("key").value.replace(/[^!-~]/g, ""));
  $("key").value = "";
  attempt(() => calls.personas(1).then(route)); // A chat key could list sessions, but open none.
});
on("sign-out", "click", () => {
  setKey(null);
  location.reload();
});
on("to-inbox", "click", () => $("to-inbox").hash === (location.hash || "#inbox") && attempt(route));
on("more", "click", () => attempt(showMore));
on("exports", "click", ({ target }) => target.dataset.file && attempt(() => calls.download(target.dataset.file)));
$("error").lastElementChild.addEventListener("click", () => retry());
addEventListener("hashchange", () => attempt(route));
addEventListener("keydown", (event) => {
  const typing = event.composedPath()[0].matches?.("input, select, textarea");
  if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey) shown?.keys[event.key]?.();
});

attempt(route);
