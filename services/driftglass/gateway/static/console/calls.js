// The console's calls, with the reviewer's key.

import { json, request } from "../page/api.js";
import { inTab } from "../page/storage.js";

let token = inTab.get("review key");

export const hasKey = () => Boolean(token);
export const setKey = (key) => inTab.set("review key", (token = key));

function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return json(`${path}?${new URLSearchParams(given)}`, { token });
}

export const calls = {
  inbox: ({ state, kind, persona, user }, cursor) =>
    get("sessions", { order: "worst", state, kind, user, metadata: persona && `persona:${persona}`, cursor }),
  open: (id) => get(`review/sessions/${encodeURIComponent(id)}`),
  bundle: (id) => get(`bundles/${id}`),
  personas: (days, by) => get("review/personas", { days, by }),
  review: (id, flag, body) => json(`sessions/${id}/flags/${flag}`, { method: "PATCH", body, token }),

  async download(name) {
    const file = await (await request(`review/${name}`, { token, wait: 0 })).blob();
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  },
};
