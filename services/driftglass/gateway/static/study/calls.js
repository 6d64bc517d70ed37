// A participant's calls, and the token that this browser keeps for them.

import { events, request, resumed, sending } from "../page/api.js";

const link = new URL(location).searchParams;
const at = (rest = "") => `participation/${encodeURIComponent(link.get("id"))}${rest}`;
let [name, token] = [null, null];

const json = async (rest, body) => (await request(at(rest), { body, token })).json();
const follow = (after) => events(at("/events"), { after, token });

function keep(given) {
  token = given;
  try {
    if (token) localStorage.setItem(name, token);
    else localStorage.removeItem(name);
  } catch {} // With storage blocked, a link that has an outside id still resumes.
}

export const calls = {
  /** The consent form, or else the screen that this person had come to. */
  async open() {
    const form = { ...(await json("/consent")), kind: "consent", step: "consent" };
    name = `study ${link.get("id")} ${link.get(form.ids[0]) ?? ""}`; // A computer may be shared.
    try {
      token = localStorage.getItem(name);
    } catch {}
    try {
      return token ? await calls.screen() : form;
    } catch (error) {
      if (error.code !== "unauthorized") throw error;
      keep(null);
      return form;
    }
  },
  enrolled: () => Boolean(token),
  async enrol() {
    if (!token) keep((await json("/enrol", { consent: true, parameters: Object.fromEntries(link) })).token);
    return calls.screen();
  },
  async withdraw() {
    await request(at(), { method: "DELETE", token }).catch((error) => {
      if (!["unauthorized", "not_found"].includes(error.code)) throw error; // Else it is gone already.
    });
    keep(null);
  },
  screen: () => json("/screen"),
  answer: ({ step, version }, answers) => json("/answers", { step, version, answers }),
  say: (text) =>
    sending(text, (content) => resumed(events(at("/turns"), { body: { content }, token }), follow)),
  follow: () => resumed(follow(), follow),
};
