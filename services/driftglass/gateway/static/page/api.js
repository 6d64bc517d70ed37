// The calls that the page makes. All of them are in the public API.

import { ApiError, MAX_CHARACTERS, TOO_LONG, lost } from "./errors.js";
import { token as linked } from "./token.js";

const ANSWER_MS = 20000;
const MODEL_ANSWER_MS = 120000; // For calls that wait on the model, and send nothing meanwhile.
const SILENCE_MS = 12000; // A stream has a comment every two seconds.
const LONGEST_PAUSE_MS = 3000;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The server would refuse it too, but in a programmer's words. */
export function fitting(text) {
  if ([...text].length <= MAX_CHARACTERS) return text.toWellFormed();
  throw new ApiError({ code: "invalid_input", detail: TOO_LONG });
}

/** A message goes to the server even if it is too long, since the refusal has the help text. */
export async function* sending(content, send) {
  const characters = [...content.toWellFormed()];
  try {
    yield* send(characters.slice(0, MAX_CHARACTERS + 1).join(""));
  } catch (error) {
    if (characters.length > MAX_CHARACTERS) error.message = TOO_LONG;
    throw error;
  }
}

/** The safety event to show for a turn that failed: its own notice, or the error's help text. */
export function stranded({ safety }, error) {
  return safety?.text && safety.status !== "reminder" ? safety : (error.safety ?? safety);
}

/** No call hangs: one that has not ended within `wait` milliseconds counts as lost. */
export async function request(path, given = {}) {
  const { body, after, key, token = linked, method = body ? "POST" : "GET" } = given;
  const { wait = ANSWER_MS, stop = new AbortController() } = given;
  const headers = {
    ...(body && { "Content-Type": "application/json" }),
    ...(after && { "Last-Event-ID": after }),
    ...(key && { "Idempotency-Key": key }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  if (wait) setTimeout(() => stop.abort(), wait);
  const options = { method, headers, signal: stop.signal, body: body && JSON.stringify(body) };
  const response = await fetch(`v1/${path}`, options).catch(() => Promise.reject(lost()));
  if (response.ok) return response;
  throw await response.json().then((problem) => new ApiError(problem), lost);
}

export const json = async (...args) => (await request(...args)).json().catch(() => Promise.reject(lost()));
const at = (session, rest = "") => `sessions/${encodeURIComponent(session)}${rest}`;

/** Yields [name, data, id]. A silence of the server's comes as ["waiting"]. */
export async function* events(path, given) {
  const stop = new AbortController();
  const unlessSilent = (promise) => {
    const timer = setTimeout(() => stop.abort(), SILENCE_MS);
    return promise.finally(() => clearTimeout(timer));
  };
  const response = await unlessSilent(request(path, { ...given, stop, wait: 0 }));
  if (response.status === 204) throw new ApiError({ code: "over", detail: "The reply has ended." });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = ""; ; ) {
    const { value, done } = await unlessSilent(reader.read()).catch(() => ({ done: true }));
    if (done) throw lost();
    const blocks = (pending + value).split("\n\n");
    pending = blocks.pop();
    for (const block of blocks) {
      const field = (name) => block.match(`(?:^|\n)${name}: ?([^\n]*)`)?.[1];
      const [name, data] = [field("event") ?? "waiting", JSON.parse(field("data") || "null")];
      if (name === "error") throw new ApiError(data);
      yield [name, data, field("id")];
      if (name === "turn") return;
    }
  }
}

/** A turn's events, picked up where they stopped. While the server is away, yields ["lost"]. */
export async function* resumed(stream, follow) {
  for (let after, tries = 0; ; stream = follow(after)) {
    try {
      for await (const [name, data, id] of stream) {
        if (tries) yield ["found"];
        [after, tries] = [id ?? after, 0];
        yield [name, data];
      }
      return;
    } catch (error) {
      if (error.code !== "lost" || !after) throw error;
      yield ["lost"];
      await pause(Math.min(LONGEST_PAUSE_MS, 500 * tries++));
    }
  }
}

const follower = (id) => (after) => events(at(id, "/events"), { after });
const reply = (id, path, body, key) =>
  resumed(events(at(id, path), { body: { ...body, stream: true }, key }), follower(id));

export const api = {
  traits: (profile) => json(`traits?${new URLSearchParams(profile ? { profile } : {})}`),
  bundle: (id) => json(`bundles/${id}`),
  baseline: async (content, profile, stop) => {
    const body = { messages: [{ role: "system", content }], profile };
    return (await json("score", { body, stop, wait: MODEL_ANSWER_MS })).baseline;
  },
  createSession: (body) => json("sessions", { body, wait: MODEL_ANSWER_MS }),
  session: (id) => json(at(id)),
  fork: (id, turn) => json(at(id, "/fork"), { body: { turn } }),
  remove: (id) => request(at(id), { method: "DELETE" }),
  drift: (id) => json(at(id, "/drift")),
  turn: (id, content, steering, key) => reply(id, "/turns", { content, steering }, key),
  regenerate: (id, steering) => reply(id, "/regenerate", { steering }),
  follow: (id) => resumed(follower(id)(), follower(id)),
  cancel: (id) => request(at(id, "/cancel"), { method: "POST" }),
};
