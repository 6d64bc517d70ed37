// The calls that the page makes. All of them are in the public API.

export class ApiError extends Error {
  constructor({ detail, code }) {
    super(detail);
    this.code = code;
  }
}

const lost = () => new ApiError({ code: "lost", detail: "The server cannot be reached." });

const MAX_CHARACTERS = 32000;

/** The server would refuse it too, but in a programmer's words. */
export function fitting(text) {
  if ([...text].length <= MAX_CHARACTERS) return text.toWellFormed();
  const detail = `That is too long. The limit is ${MAX_CHARACTERS.toLocaleString()} characters.`;
  throw new ApiError({ code: "invalid_input", detail });
}

async function request(path, { body, signal, method = body ? "POST" : "GET" } = {}) {
  const headers = body ? { "Content-Type": "application/json" } : {};
  const options = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(`v1/${path}`, options).catch(() => Promise.reject(lost()));
  if (response.ok) return response;
  throw await response.json().then((problem) => new ApiError(problem), lost);
}

const json = async (...args) => (await request(...args)).json();
const at = (session, rest = "") => `sessions/${encodeURIComponent(session)}${rest}`;

/** Yields [name, data]. A silence of the server's comes as ["waiting"]. */
async function* events(...args) {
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
      yield [name, data];
      if (name === "turn") return;
    }
  }
}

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
    events(at(id, "/turns"), { body: { content, steering, stream: true } }),
  follow: (id) => events(at(id, "/events")),
  cancel: (id) => request(at(id, "/cancel"), { method: "POST" }),
};
