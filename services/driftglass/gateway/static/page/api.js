// The calls that the page makes. All of them are in the public API.

import { token as linked } from "./token.js";

export class ApiError extends Error {
  constructor({ detail, code, safety = null }) {
    super(detail);
    Object.assign(this, { code, safety });
  }
}

const lost = () => new ApiError({ code: "lost", detail: "The server cannot be reached." });

const MAX_CHARACTERS = 32000;
const RESUME_PAUSES_MS = [0, 500, 1000, 2000, 3000, 4000, 5000];

const TOO_LONG = `That is too long. The limit is ${MAX_CHARACTERS.toLocaleString()} characters.`;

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
export const stranded = (turn, error) => (turn.safety?.text ? turn.safety : (error.safety ?? turn.safety));

export async function request(path, given = {}) {
  const { body, signal, after, token = linked, method = body ? "POST" : "GET" } = given;
  const headers = {
    ...(body && { "Content-Type": "application/json" }),
    ...(after && { "Last-Event-ID": after }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const options = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(`v1/${path}`, options).catch(() => Promise.reject(lost()));
  if (response.ok) return response;
  throw await response.json().then((problem) => new ApiError(problem), lost);
}

const json = async (...args) => (await request(...args)).json();
const at = (session, rest = "") => `sessions/${encodeURIComponent(session)}${rest}`;

/** Yields [name, data, id]. A silence of the server's comes as ["waiting"]. */
export async function* events(...args) {
  const response = await request(...args);
  if (response.status === 204) throw lost();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = ""; ; ) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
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

/** A turn's events, picked up where they stopped if a gateway goes away. */
export async function* resumed(stream, follow) {
  for (let after, tries = 0; ; stream = follow(after)) {
    try {
      for await (const [name, data, id] of stream) {
        if (id) [after, tries] = [id, 0];
        yield [name, data];
      }
      return;
    } catch (error) {
      if (error.code !== "lost" || !after || tries === RESUME_PAUSES_MS.length) throw error;
      await new Promise((resolve) => setTimeout(resolve, RESUME_PAUSES_MS[tries++]));
    }
  }
}

const follower = (id) => (after) => events(at(id, "/events"), { after });

export const api = {
  traits: (profile) => json(`traits?${new URLSearchParams(profile ? { profile } : {})}`),
  bundle: (id) => json(`bundles/${id}`),
  baseline: async (content, profile, signal) => {
    const body = { messages: [{ role: "system", content }], profile };
    return (await json("score", { body, signal })).baseline;
  },
  createSession: (body) => json("sessions", { body }),
  session: (id) => json(at(id)),
  drift: (id) => json(at(id, "/drift")),
  turn: (id, content, steering) =>
    resumed(events(at(id, "/turns"), { body: { content, steering, stream: true } }), follower(id)),
  follow: (id) => resumed(follower(id)(), follower(id)),
  cancel: (id) => request(at(id, "/cancel"), { method: "POST" }),
};
