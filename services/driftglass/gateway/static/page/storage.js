// What the browser keeps through a reload. If storage is full or off, the page works without it.

const area = (name) => ({
  get(key) {
    try {
      return JSON.parse(window[name].getItem(key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      if (value == null) window[name].removeItem(key);
      else window[name].setItem(key, JSON.stringify(value));
    } catch {}
  },
});

export const inTab = area("sessionStorage");
export const inBrowser = area("localStorage");

/** A secret, such as an idempotency key. `crypto.randomUUID` would need HTTPS. */
export const randomId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");
