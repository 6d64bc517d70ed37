// The page's state, and everything that changes it. Nothing here draws.

import { api, fitting, sending, stranded } from "./api.js";
import { announced, cued } from "./followed.js";
import { keepPieces, keptPieces } from "./heat.js";
import { steerable } from "./steering.js";

const PREVIEW_PAUSE_MS = 400;
const WAITING = "Waiting for the model, which may be busy with other chats…";

export class Conversation extends EventTarget {
  state = {
    view: "dynamic",
    profile: null,
    traits: [],
    axes: [],
    preview: null,
    previewing: false,
    session: null,
    turns: [], // The last has no finish_reason while it is being written.
    drift: null,
    selected: null,
    turn: null, // The turn looked back at, or null to follow the latest.
    cueTurn: null,
    heat: false,
    steering: [], // For the next turn.
    steeringOpen: false,
    stranded: null, // The safety event of a turn that failed, or the help text in its error.
    status: "Loading…", // Empty once nothing is being waited for.
    error: null, // { message, code, retry }. With no retry, the way on is to send again.
  };
  #preview = new AbortController();
  #doubtful = false; // A failed turn may have gone on without us, and must not be sent twice.
  #stopping = false;

  set(changes) {
    Object.assign(this.state, changes);
    this.dispatchEvent(new Event("change"));
  }

  /** Show the editor, or the session with this id. */
  async open(id) {
    await this.#attempt("Loading…", () => this.open(id), async () => {
      if (id) return this.#enter(await api.session(id));
      const { profile, traits } = await api.traits(this.state.profile);
      this.set({ profile, traits });
    });
  }

  async preview(prompt) {
    this.#preview.abort();
    const { signal } = (this.#preview = new AbortController());
    if (this.state.view === "list" || !this.state.traits.length) return;
    this.set({ previewing: true });
    await new Promise((resolve) => setTimeout(resolve, PREVIEW_PAUSE_MS));
    try {
      const preview = await api.baseline(fitting(prompt), this.state.profile, signal);
      this.set({ preview, previewing: false, error: null });
    } catch ({ message }) {
      if (signal.aborted) return;
      const error = { message, retry: () => this.preview(prompt) };
      this.set({ preview: null, previewing: false, error });
    }
  }

  async start(system_prompt) {
    this.#preview.abort();
    this.set({ previewing: false });
    await this.#attempt("Starting the chat…", () => this.start(system_prompt), async () => {
      const body = { system_prompt: fitting(system_prompt), profile: this.state.profile };
      await this.#enter(await api.createSession(body));
    });
  }

  async send(content) {
    const { session, turns } = this.state;
    if (this.#doubtful) {
      await this.open(session.id);
      if (this.state.error) return this.set({ error: { ...this.state.error, retry: null } });
      this.#doubtful = false;
      if (this.state.turns[turns.length]?.content === content) return this.#emit("sent", content);
    }
    const steering = steerable(session) ? this.state.steering : undefined;
    const post = (text) => api.turn(session.id, text, steering);
    await this.#attempt("Reading your message…", null, () =>
      this.#receive(content, sending(content, post)),
    );
  }

  async stop() {
    this.#stopping = true;
    const fail = ({ message }) => this.set({ error: { message, retry: () => this.stop() } });
    await api.cancel(this.state.session.id).catch(fail);
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  async #attempt(status, retry, work) {
    this.set({ status, error: null });
    try {
      await work();
    } catch ({ code, message }) {
      if (code !== "cancelled") this.set({ error: { message, code, retry } });
    }
    this.set({ status: "" });
  }

  async #enter(session) {
    const { id, bundle, profile, pending } = session;
    const [{ traits, axes }, drift] = await Promise.all([api.bundle(bundle), api.drift(id)]);
    const turns = session.turns.map((turn) => ({ ...turn, pieces: keptPieces(id, turn) }));
    const selected = turns.findLast(announced)?.swing.trait ?? traits[0].name;
    const usual = turns.findLast((turn) => turn.safety?.status !== "intervened") ?? session;
    const { steering } = this.state.session ? this.state : usual;
    this.set({ session, profile, traits, axes, turns, drift, selected, steering });
    if (!pending) return;
    this.set({ turns: turns.slice(0, pending.index - 1) });
    await this.#receive(pending.content, api.follow(id));
  }

  async #receive(content, events) {
    const { session, turns: before } = this.state;
    const turn = { index: before.length + 1, content, reply: "", pieces: [] };
    this.#stopping = false;
    this.set({ turns: [...before, turn], turn: null, cueTurn: null, stranded: null });
    this.#emit("sent", content);
    try {
      for await (const [name, data] of events) this.#apply(turn, name, data);
    } catch (error) {
      this.#doubtful = true;
      this.set({ turns: before, turn: null, cueTurn: null, stranded: stranded(turn, error) });
      this.#emit("unsent", content);
      throw error;
    }
    keepPieces(session.id, turn.index, turn.pieces);
    this.#emit("replied", turn);
    // Another tab may have taken turns meanwhile.
    if (turn.index !== before.length + 1) return this.open(session.id);
    this.set({ drift: await api.drift(session.id).catch(() => this.state.drift) });
  }

  #apply(turn, name, data) {
    // A stop can reach the server before the turn that it is meant for.
    if (this.#stopping && !turn.swing) this.stop();
    if (name === "waiting" && !turn.swing) this.set({ status: WAITING });
    if (name === "reading") {
      Object.assign(turn, { reading: data, swing: data.swing, context_cut: data.context_cut });
      this.set({ status: "Writing…", ...cued(turn, this.state) });
    }
    if (name === "safety") {
      turn.safety = data;
      this.#emit("words");
    }
    if (name === "delta") {
      if (data.reply_flags) Object.assign(turn, { reply: "", pieces: [] });
      turn.reply += data.text;
      turn.pieces.push({ text: data.text, scores: data.scores });
      this.#emit("words");
    }
    if (name === "turn") {
      const early = announced(turn); // The paper's method announces it before the reply.
      Object.assign(turn, data, early && { swing: early });
      if (!early) this.set(cued(turn, this.state));
    }
  }
}
