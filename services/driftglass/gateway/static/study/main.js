// Shows the screen that the server says a participant is at, and sends back what they do there.

import { pause, stranded } from "../page/api.js";
import { Composer } from "../page/composer.js";
import { drawFeed, scrollToEnd, scrollToTurn } from "../page/feed.js";
import { cued } from "../page/followed.js";
import { drawPanel, watchPanel } from "../page/panel.js";
import { inTab } from "../page/storage.js";
import { calls } from "./calls.js";
import { runClock, setClock } from "./clock.js";
import { FORMS, answersIn, fillIn } from "./forms.js";

const $ = (id) => document.getElementById(id);
const on = (id, name, listener) => $(id).addEventListener(name, listener);

const STALE = ["conflict", "session_busy", "lost", "over"];
const RATED = ["anticipation", "evaluation"];
const WRITING = "The chatbot is writing…";
const RECHECK_MS = 3000;

let screen = { kind: "" };
let [page, busy, retry, retryAt] = [0, false, null, 0];
const state = { traits: [], turns: [], selected: null, turn: null, cueTurn: null, stranded: null };
const composer = new Composer(say);

/** What has been filled in on this step, and which page of it is shown. */
const draftName = () => `answers ${calls.name()} ${screen.step}`;
const keepDraft = () => inTab.set(draftName(), { page, answers: answersIn($("task")) });

function show(next) {
  const { session = null, traits = [], view = "list" } = next;
  const moved = next.step !== screen.step || next.version !== screen.version;
  if (next.round !== screen.round) Object.assign(state, { turn: null, cueTurn: null });
  if (next.step !== screen.step) {
    if (screen.step) inTab.set(draftName(), null);
    state.open = RATED.includes(next.kind) && view !== "list" ? "charts" : null;
    $("reread").ariaPressed = false;
  }
  state.stranded = next.stranded;
  screen = next;
  setClock(next.kind === "chat" ? next.seconds_left : null);
  if (!state.traits.length) state.traits = traits;
  Object.assign(state, { session, view, drift: session?.drift, turns: session?.turns ?? [] });
  state.selected ??= traits[0]?.name;
  if (next.title) document.title = $("title").textContent = next.title;
  $("standing").hidden = next.progress == null;
  $("progress").value = next.progress ?? 0;
  $("panel").hidden = $("toolbar").hidden = !session;
  $("reread").hidden = next.kind !== "evaluation";
  $("composer").hidden = next.kind !== "chat";
  if (next.kind === "chat") {
    composer.open(`${calls.name()} ${next.step}`);
    composer.settle(session);
  }
  if (moved) showForm(inTab.get(draftName()) ?? {});
  draw();
}

function showForm({ page: shown = 0, answers = {} }) {
  page = shown;
  $("task").replaceChildren(...FORMS[screen.kind](screen, page));
  fillIn($("task"), answers);
  const revealing = screen.kind === "prompt" && screen.sentences.length > 0;
  if (revealing) $("spoken").textContent = screen.sentences.at(-1);
  else $("task").scrollTop = 0;
  ($("task").querySelector(revealing ? "button" : "h2") ?? $("message")).focus();
}

function draw() {
  const chatting = ["chat", "evaluation"].includes(screen.kind);
  drawPanel(state);
  drawFeed({ ...state, session: chatting && state.session }, { choose });
}

function choose(choice) {
  Object.assign(state, choice.turn === state.turns.length ? { ...choice, turn: null } : choice);
  draw();
  if (choice.turn != null && !$("scroller").hidden) scrollToTurn(choice.turn);
}

/** One thing at a time. If it fails, the form stays as it is, and `again` tries once more. */
async function act(status, work, again) {
  if (busy) return;
  [busy, retry, $("status").textContent, $("error").hidden] = [true, again, status, true];
  composer.wait(true);
  try {
    await work();
  } catch (error) {
    await recover(error);
  }
  [busy, $("status").textContent] = [false, ""];
  composer.wait(false, !$("error").hidden);
}

/** After a conflict or a lost answer, the server's screen is the one that counts. */
async function recover(error) {
  const stale = STALE.includes(error.code) && screen.version != null;
  const [before, turns] = [screen.version, state.turns.length];
  const known = stale && (await resume(calls.screen()).then(() => true, () => false));
  const heard = state.turns.length > turns;
  if (error.safety && !heard && !state.stranded) {
    state.stranded = error.safety; // The server's screen knows nothing of a refused message.
    draw();
  }
  const mended = heard || screen.version !== before || (known && error.code === "conflict");
  $("standing").hidden = !calls.enrolled(); // Withdrawing must work when nothing else does.
  if (!mended && screen.kind !== "withdrawn") showError(error.message);
  retryAt = performance.now() + (mended ? 500 : 5000);
  if (stale && !known) recheck(error);
}

/** Once the server is back, show what it did get. */
async function recheck(error) {
  do await pause(RECHECK_MS);
  while (!$("error").hidden && (await calls.screen().catch(({ code }) => code)) === "lost");
  if (!$("error").hidden) act("Reconnecting…", () => Promise.reject(error), retry);
}

function showError(message) {
  $("error").firstElementChild.textContent = message;
  $("error").hidden = false;
}

async function resume(asked) {
  show(await asked);
  if (state.session?.pending) await hear(state.session.pending.content, calls.follow());
}

async function hear(content, events) {
  const turn = { index: state.turns.length + 1, content, reply: "" };
  Object.assign(state, { turns: [...state.turns, turn], turn: null, cueTurn: null, stranded: null });
  draw();
  scrollToEnd();
  try {
    for await (const [name, data] of events) {
      $("status").textContent = name === "lost" ? "The connection was lost. Reconnecting…" : WRITING;
      if (name === "delta") turn.reply = (data.replaces ? "" : turn.reply) + data.text;
      else if (name === "safety") turn.safety = data;
      else Object.assign(turn, data);
      if (state.cueTurn !== turn.index) Object.assign(state, cued(turn, state));
      draw();
    }
  } catch (error) {
    Object.assign(state, { turns: state.turns.slice(0, -1), stranded: stranded(turn, error) });
    composer.giveBack();
    draw();
    throw error;
  }
  composer.settle(state);
  $("spoken").textContent = turn.reply;
  show(await calls.screen());
}

function say() {
  const work = async () => {
    if (composer.doubtful) await resume(calls.screen());
    if (screen.kind !== "chat" || !composer.text.trim()) return;
    const message = composer.take(state.turns.length + 1);
    await hear(message.content, calls.say(message));
  };
  act(WRITING, work, say);
}

function save() {
  const enrolling = ["consent", "closed"].includes(screen.kind);
  const answers = answersIn($("task"));
  act("Saving…", () => resume(enrolling ? calls.enrol() : calls.answer(screen, answers)), save);
}

const load = () => act("Loading…", () => resume(calls.open()), load);

on("task", "input", keepDraft);
on("task", "submit", (event) => {
  event.preventDefault();
  if (screen.kind !== "walkthrough" || page + 1 >= screen.pages.length) return save();
  showForm({ page: page + 1 });
  keepDraft();
});
on("reread", "click", () => ($("reread").ariaPressed = $("reread").ariaPressed !== "true"));
on("withdraw", "click", () => {
  $("leaving").returnValue = "";
  $("leaving").showModal();
});
on("leaving", "close", async () => {
  if ($("leaving").returnValue !== "withdraw") return;
  try {
    await calls.withdraw(); // Even while a reply is being written.
    show({ kind: "withdrawn", step: "withdrawn" });
    $("error").hidden = true;
  } catch (error) {
    retry = () => $("withdraw").click();
    showError(`Please withdraw again. ${error.message}`);
  }
});
$("error").lastElementChild.addEventListener("click", () => retry());

watchPanel(state, choose);
runClock(() => performance.now() > retryAt && act("Time is up.", async () => show(await calls.answer(screen, {})), load));
load();
