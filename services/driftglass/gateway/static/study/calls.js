// A participant's calls, and the token that this browser keeps for them.

import { events, json, request, resumed, sending } from "../page/api.js";
import { inBrowser, randomId } from "../page/storage.js";

const link = new URL(location).searchParams;
const at = (rest = "") => `participation/${encodeURIComponent(link.get("id") || "none")}${rest}`;
let [name, token, attempt] = [null, null, null];

const call = (rest, body) => json(at(rest), { body, token });
const follow = (after) => events(at("/events"), { after, token });

function keep(given) {
  token = given;
  try {
    if (token) localStorage.setItem(name, token);
    else localStorage.removeItem(name);
  } catch {} // With storage blocked, a link that has an outside id still resumes.
}

export const calls = {
  /** The screen that this person had come to, or else the consent form or why there is none. */
  async open() {
    const form = await call("/consent").catch((error) => {
      if (error.code !== "not_found") throw error;
    });
    if (!form) return { kind: "unknown", step: "unknown" };
    const person = link.get(form.ids[0]);
    name = `study ${link.get("id")} ${person ?? ""}`; // A computer may be shared.
    attempt = inBrowser.get(`attempt ${name}`);
    try {
      token = localStorage.getItem(name);
    } catch {}
    try {
      if (token) return await calls.screen();
    } catch (error) {
      if (error.code !== "unauthorized") throw error;
      keep(null);
    }
    const kind = form.open ? "consent" : "closed";
    return { ...form, kind, step: kind, known: Boolean(person || attempt) };
  },

  /** What this participant's drafts are kept under. */
  name: () => `${name} ${token?.split("_")[1]}`,
  enrolled: () => Boolean(token),

  /** The attempt is kept until its answer has come, so that trying again enrols nobody new. */
  async enrol() {
    if (!token) {
      inBrowser.set(`attempt ${name}`, (attempt ??= randomId()));
      keep((await call("/enrol", { consent: true, parameters: Object.fromEntries(link), attempt })).token);
      inBrowser.set(`attempt ${name}`, (attempt = null));
    }
    return calls.screen();
  },

  async withdraw() {
    await request(at(), { method: "DELETE", token }).catch((error) => {
      if (!["unauthorized", "not_found"].includes(error.code)) throw error; // Else it is gone already.
    });
    keep(null);
    try {
      sessionStorage.clear();
    } catch {}
  },

  screen: () => call("/screen"),
  presence: () => call("/presence", {}),
  answer: ({ step, version }, answers) => call("/answers", { step, version, answers }),
  say: ({ content, key }) =>
    sending(content, (text) => resumed(events(at("/turns"), { body: { content: text }, key, token }), follow)),
  follow: () => resumed(follow(), follow),
};
