// Shows the screen that the server says a participant is at, and sends back what they do there.

import { stranded } from "../page/api.js";
import { drawFeed, scrollToEnd, scrollToTurn } from "../page/feed.js";
import { cued } from "../page/followed.js";
import { drawPanel } from "../page/panel.js";
import { calls } from "./calls.js";
import { FORMS, answersIn } from "./forms.js";

const $ = (id) => document.getElementById(id);
const on = (id, name, listener) => $(id).addEventListener(name, listener);

const CROWDED = ["rate_limited", "overloaded", "unavailable"];
const TRY_AGAIN = "The chatbot is busy. Please try again in a few seconds.";

let screen = { kind: "" };
let [page, endsAt, busy, retryAt] = [0, 0, false, 0];
const state = { traits: [], turns: [], selected: null, turn: null, cueTurn: null, stranded: null };

function show(next) {
  const { session = null, traits = [], view = "list" } = next;
  const moved = next.step !== screen.step || next.version !== screen.version;
  if (next.round !== screen.round) {
    Object.assign(state, { turn: null, cueTurn: null });
    $("message").value = "";
  }
  state.stranded = next.stranded;
  screen = next;
  endsAt = performance.now() + 1000 * (next.seconds_left ?? 0);
  if (!state.traits.length) state.traits = traits;
  Object.assign(state, { session, view, drift: session?.drift, turns: session?.turns ?? [] });
  state.selected ??= traits[0]?.name;
  if (next.title) document.title = $("title").textContent = next.title;
  $("standing").hidden = next.progress == null;
  $("progress").value = next.progress ?? 0;
  $("panel").hidden = !session;
  $("composer").hidden = next.kind !== "chat";
  if (moved) showForm();
  draw();
  tick();
}

function showForm() {
  $("task").replaceChildren(...FORMS[screen.kind](screen, page));
  const revealing = screen.kind === "prompt" && screen.sentences.length > 0;
  if (revealing) $("spoken").textContent = screen.sentences.at(-1);
  else $("task").scrollTop = 0;
  ($("task").querySelector(revealing ? "button" : "h2") ?? $("message")).focus();
}

function draw() {
  const chatting = ["chat", "evaluation"].includes(screen.kind);
  drawPanel(state);
  drawFeed({ ...state, session: chatting && state.session }, choose);
}

function choose(choice) {
  Object.assign(state, choice.turn === state.turns.length ? { ...choice, turn: null } : choice);
  draw();
  if (choice.turn != null && !$("scroller").hidden) scrollToTurn(choice.turn);
}

/** One thing at a time. After a conflict, the server's screen is the one that counts. */
async function act(status, work) {
  if (busy) return;
  [busy, $("status").textContent, $("error").hidden, $("send").disabled] = [true, status, true, true];
  try {
    await work();
  } catch (error) {
    const stale = ["conflict", "session_busy", "lost"].includes(error.code) && screen.version != null;
    const [before, turns] = [screen.version, state.turns.length];
    if (stale) await resume(calls.screen()).catch(() => {});
    const heard = state.turns.length > turns;
    if (error.safety && !heard && !state.stranded) {
      state.stranded = error.safety; // The server's screen knows nothing of a refused message.
      draw();
    }
    if (heard && $("message").value === state.turns.at(-1).content) $("message").value = "";
    const mended = heard || screen.version !== before || (stale && error.code === "conflict");
    $("standing").hidden = !calls.enrolled(); // Withdrawing must work when nothing else does.
    $("error").firstElementChild.textContent = CROWDED.includes(error.code) ? TRY_AGAIN : error.message;
    $("error").hidden = mended || screen.kind === "withdrawn";
    retryAt = performance.now() + (mended ? 500 : 5000);
  }
  [busy, $("status").textContent, $("send").disabled] = [false, "", false];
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
      if (name === "delta") turn.reply = (data.replaces ? "" : turn.reply) + data.text;
      else if (name === "safety") turn.safety = data;
      else Object.assign(turn, data);
      if (state.cueTurn !== turn.index) Object.assign(state, cued(turn, state));
      draw();
    }
  } catch (error) {
    Object.assign(state, { turns: state.turns.slice(0, -1), stranded: stranded(turn, error) });
    $("message").value ||= content;
    draw();
    throw error;
  }
  $("spoken").textContent = turn.reply;
  show(await calls.screen());
}

/** The server keeps the time. This only shows it, and asks to go on when it is up. */
function tick() {
  const left = Math.max(0, Math.ceil((endsAt - performance.now()) / 1000));
  $("timer").hidden = screen.kind !== "chat";
  $("timer").textContent = `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")} left`;
  if (screen.kind === "chat" && !left && performance.now() > retryAt) {
    act("Time is up.", async () => show(await calls.answer(screen, {})));
  }
}

on("task", "submit", (event) => {
  event.preventDefault();
  if (screen.kind === "walkthrough" && page + 1 < screen.pages.length) {
    page += 1;
    return showForm();
  }
  const answers = answersIn($("task"));
  act("Saving…", () => resume(screen.kind === "consent" ? calls.enrol() : calls.answer(screen, answers)));
});
on("composer", "submit", (event) => {
  event.preventDefault();
  if (!$("message").value.trim()) return;
  act("The chatbot is writing…", () => {
    const content = $("message").value;
    $("message").value = "";
    return hear(content, calls.say(content));
  });
});
on("message", "keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("composer").requestSubmit();
});
on("panel", "trait-select", ({ detail }) => choose({ selected: detail.trait }));
on("panel", "turn-select", ({ detail }) => choose({ turn: detail.turn }));
on("latest", "click", () => choose({ turn: null }));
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
    $("error").firstElementChild.textContent = `Please withdraw again. ${error.message}`;
    $("error").hidden = false;
  }
});
$("error").lastElementChild.addEventListener("click", () => location.reload());

setInterval(tick, 250);
act("Loading…", () => resume(calls.open()));
