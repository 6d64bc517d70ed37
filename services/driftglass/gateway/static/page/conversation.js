// The page's state, and everything that changes it. Nothing here draws.

import { api, fitting, pause, sending, stranded } from "./api.js";
import { Composer } from "./composer.js";
import { announced, cued } from "./followed.js";
import { keepPieces, keptPieces } from "./heat.js";
import { steerable } from "./steering.js";
import { inTab } from "./storage.js";

const PREVIEW_PAUSE_MS = 400;
const RECHECK_MS = 3000;
const RECONNECTING = "The connection was lost. Reconnecting…";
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
    open: null, // "steering" or "charts". On a phone, only one has room.
    stranded: null, // The safety event of a turn that failed, or the help text in its error.
    status: "Loading…", // Empty once nothing is being waited for.
    error: null, // { message, code, retry }. With no retry, the way on is to send again.
  };
  #preview = new AbortController();
  composer = new Composer(() => this.#send());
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
    const stop = (this.#preview = new AbortController());
    if (this.state.view === "list" || !this.state.traits.length) return;
    this.set({ previewing: true });
    await pause(PREVIEW_PAUSE_MS);
    try {
      const preview = await api.baseline(fitting(prompt), this.state.profile, stop);
      this.set({ preview, previewing: false, error: null });
    } catch ({ message }) {
      if (stop !== this.#preview) return;
      const error = { message, retry: () => this.preview(prompt) };
      this.set({ preview: null, previewing: false, error });
    }
  }

  async start(system_prompt) {
    this.#preview.abort();
    this.#preview = new AbortController();
    this.set({ previewing: false });
    await this.#attempt("Starting the chat…", () => this.start(system_prompt), async () => {
      const body = { system_prompt: fitting(system_prompt), profile: this.state.profile };
      await this.#enter(await api.createSession(body));
    });
  }

  steer(steering) {
    inTab.set(`steering ${this.state.session.id}`, steering);
    this.set({ steering });
  }

  async regenerate() {
    const { session, turns } = this.state;
    await this.#attempt("Writing it again…", () => this.open(session.id), () =>
      this.#receive(turns.length, turns.at(-1).content, api.regenerate(session.id, this.#steering)),
    );
  }

  /** Go on in a copy of the chat, with other words at turn `index`. Returns whether it was made. */
  async edit(index, content) {
    const { session, steering } = this.state;
    await this.#attempt("Starting a new branch…", () => this.#emit("edit", index), async () => {
      const fork = await api.fork(session.id, index - 1);
      inTab.set(`steering ${fork.id}`, steering);
      await this.#enter(fork);
      this.composer.text = content;
    });
    if (this.state.error) return false;
    this.composer.submit();
    return true;
  }

  get #steering() {
    return steerable(this.state.session) ? this.state.steering : undefined;
  }

  async #send() {
    const { id } = this.state.session;
    await this.#attempt("Reading your message…", null, async () => {
      // A failed turn may have gone on without us, and must not be sent twice.
      if (this.composer.doubtful) await this.#enter(await api.session(id));
      if (!this.composer.text.trim()) return;
      const { content, index, key } = this.composer.take(this.state.turns.length + 1);
      const post = (text) => api.turn(id, text, this.#steering, key);
      await this.#receive(index, content, sending(content, post));
    });
    this.#recheck(this.state.error);
  }

  /** Once the server is back, show a message that it did get. */
  async #recheck(error) {
    while (error && ["lost", "over", "not_found"].includes(error.code) && this.composer.doubtful) {
      await pause(RECHECK_MS);
      const session = await api.session(this.state.session.id).catch(({ code }) => code);
      if (this.state.error !== error) return;
      if (session === "lost") continue;
      if (session.pending || session.turns?.length > this.state.turns.length) this.open(session.id);
      return;
    }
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
    const steering = inTab.get(`steering ${id}`) ?? usual.steering;
    this.composer.open(id);
    this.composer.settle(session);
    this.set({ session, profile, traits, axes, turns, drift, selected, steering, turn: null });
    if (pending) await this.#receive(pending.index, pending.content, api.follow(id));
  }

  /** Show turn `index` as it is written. If it fails, the turns are as they were. */
  async #receive(index, content, events) {
    const { session, turns: before } = this.state;
    const turn = { index, content, reply: "", pieces: [] };
    this.#stopping = false;
    const turns = [...before.slice(0, index - 1), turn];
    this.set({ turns, turn: null, cueTurn: null, stranded: null });
    this.#emit("sent");
    try {
      for await (const [name, data] of events) this.#apply(turn, name, data);
    } catch (error) {
      this.composer.giveBack();
      this.set({ turns: before, turn: null, cueTurn: null, stranded: stranded(turn, error) });
      throw error;
    }
    this.composer.settle({ turns });
    keepPieces(session.id, turn.index, turn.pieces);
    this.#emit("replied", turn);
    // Another tab may have taken turns meanwhile.
    if (turn.index !== index) return this.open(session.id);
    this.set({ drift: await api.drift(session.id).catch(() => this.state.drift) });
  }

  #apply(turn, name, data) {
    // A stop can reach the server before the turn that it is meant for.
    if (this.#stopping && !turn.swing) this.stop();
    if (name === "waiting" && !turn.swing) this.set({ status: WAITING });
    if (name === "lost") this.set({ status: RECONNECTING });
    if (name === "found") this.set({ status: "Writing…" });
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
