// The messages, with the cues that stand among them.

import { cue, html } from "../components/dom.js";
import { alarms, capital, movement } from "../components/words.js";
import { announced } from "./followed.js";
import { shaded } from "./heat.js";
import { linked, showMarkdown } from "./markdown.js";
import { steeringNote } from "./steering.js";

const ENDINGS = {
  blocked: "The guard stopped the chatbot’s reply. These are the service’s words.",
  cancelled: "Stopped.",
  length: "The reply reached its length limit.",
  refusal: "The model refused. These are the service's words.",
};
const UNCHECKED = {
  failed: "The safety check was unavailable.",
  language: "The safety check does not know this language.",
  not_served: "Your message was not checked, so this notice is shown just in case.",
};
const NOTES_SHARE = 0.3; // Of the window, which the notes below a long reply may take.

const [scroller, feed, stranded] = ["scroller", "feed", "stranded"].map((id) => document.getElementById(id));
const drawn = new WeakMap();
let leftAt = 0; // Where the feed was last scrolled to for the reader, who may since have gone up.
let following = true;

scroller.addEventListener("scroll", () => (following = atEnd()));
new ResizeObserver(() => following && scrollToEnd()).observe(scroller); // As a panel or keyboard opens.

/** `actions` has `choose`, and may have `regenerate` and `edit`. */
export function drawFeed(state, actions) {
  const { session, turns, view, drift } = state;
  scroller.hidden = !session;
  if (!session) return;
  const live = view === "dynamic";
  const heatTrait = live && state.heat && state.traits.find((t) => t.name === state.selected);
  document.querySelector("#persona p").textContent = session.system_prompt || "None.";
  const shown = [{ index: 0, reply: session.greeting ?? "", pieces: [] }, ...turns];
  while (feed.children.length > shown.length) feed.lastChild.remove();
  while (feed.children.length < shown.length) feed.append(emptyTurn(feed.children.length));
  let noticed = drawSafety(stranded, state.stranded);
  shown.forEach((turn, index) => {
    const [element, last] = [feed.children[index], index === turns.length];
    const [user, safety, reply, notes, ending, buttons] = element.children;
    if (changed(reply, turn.content, turn.reply, heatTrait)) {
      user.textContent = turn.content ?? "";
      if (heatTrait && turn.pieces.length) reply.replaceChildren(shaded(turn.pieces, heatTrait));
      else showMarkdown(reply, turn.reply);
    }
    noticed = (drawSafety(safety, turn.safety) && last) || noticed;
    const found = live ? [...swingNote(turn, state.traits), ...alarmNotes(drift, index)] : [];
    if (changed(notes, JSON.stringify(found))) notes.replaceChildren(...found.map((one) => note(one, actions)));
    if (changed(ending, remarks(turn))) ending.textContent = remarks(turn);
    const idle = index > 0 && !state.status;
    if (changed(buttons, idle, last)) buttons.replaceChildren(...(idle ? tools(index, last, actions) : []));
    element.classList.toggle("chosen", live && index === state.turn);
    cue(turn.swing?.follows === "reply_reading" ? reply : user, live && index === state.cueTurn);
  });
  if (noticed || (following && state.turn === null)) scrollToEnd();
}

function changed(element, ...look) {
  const before = drawn.get(element);
  drawn.set(element, look);
  return look.some((part, n) => !before || part !== before[n]);
}

const box = (element) => element.getBoundingClientRect();
const atEnd = () => scroller.scrollTop >= Math.min(leftAt, scroller.scrollHeight - scroller.clientHeight) - 1;

export function scrollToTurn(index) {
  scroller.scrollTop += box(feed.children[index]).top - box(scroller).top;
  leftAt = Infinity;
  following = false;
}

/** The newest notice sticks to the top, and no notes may push the newest reply out from under it. */
export function scrollToEnd() {
  scroller.scrollTop = scroller.scrollHeight;
  const [, safety, reply] = feed.lastElementChild?.children ?? [];
  if (reply?.textContent && !stranded.textContent) {
    const [top, room] = [box(scroller).top + safety.offsetHeight, scroller.clientHeight - safety.offsetHeight];
    const hidden = top + 8 - box(reply).top;
    const spare = top + room * (1 - NOTES_SHARE) - box(reply).bottom;
    scroller.scrollTop -= Math.max(0, reply.offsetHeight + 8 <= room ? hidden : Math.min(hidden, spare));
  }
  [leftAt, following] = [scroller.scrollTop, true];
}

function emptyTurn(index) {
  const names = ["message user", "safety", "message assistant", "notes", "ending quiet", "tools"];
  const parts = names.map((name) => html("div", { class: name }));
  parts[1].role = "alert";
  return html("div", { class: "turn", id: `turn-${index}` }, ...parts);
}

function remarks({ finish_reason, steering, corrected, remark }) {
  const turned = corrected?.length && `The service asked the chatbot to be less ${corrected.join(" and ")}.`;
  return [ENDINGS[finish_reason], steeringNote(steering), turned, remark].filter(Boolean).join(" ");
}

function tools(index, last, { edit, regenerate }) {
  return [
    edit && html("button", { click: () => edit(index), "aria-label": `Edit message ${index}` }, "Edit message"),
    regenerate && last && html("button", { click: regenerate }, "Regenerate"),
  ].filter(Boolean);
}

/** In every view, and only once, or a screen reader would repeat it. Returns true for a new notice. */
function drawSafety(element, safety = null) {
  const { status, text, unavailable = [], cause } = safety ?? {};
  if (!changed(element, text, unavailable.length, cause)) return false;
  const calm = status === "reminder";
  element.replaceChildren(
    ...[
      text && html("p", { class: calm ? "reminder" : "notice" }, !calm && html("b", {}, "Safety notice"), ...linked(text)),
      unavailable.length > 0 && html("p", { class: "unchecked" }, UNCHECKED[cause ?? "failed"]),
    ].filter(Boolean),
  );
  return Boolean(text);
}

function swingNote(turn, traits) {
  const swing = announced(turn);
  const score = swing && turn[swing.follows]?.traits[swing.trait].score;
  if (score == null) return [];
  const doubtful = turn.context_cut && swing.follows === "reading";
  const cut = doubtful ? ", perhaps only because old turns left the model’s memory" : "";
  const phrase = movement(traits.find(({ name }) => name === swing.trait), score - swing.delta, score) + cut;
  return [{ title: "Behavioral Swing", phrase, turn: turn.index, selected: swing.trait }];
}

/** An alarm's note stands at the turn that raised it. */
function alarmNotes(drift, index) {
  return Object.entries(drift?.traits ?? {}).flatMap(([selected, trait]) =>
    alarms(trait)
      .slice(0, trait.sustained?.harmful ? 1 : 2) // Harmful drift implies its level.
      .filter(([, , turn]) => turn === index)
      .map(([title, phrase]) => ({ title, phrase, selected, steady: true })),
  );
}

function note({ title, phrase, steady, ...choice }, { choose }) {
  const click = () => choose({ ...choice, open: "charts", chart: "history" });
  const heading = html("b", {}, `${title}: ${capital(choice.selected)}`);
  return html("button", { class: steady ? "swing steady" : "swing", click }, heading, ` ${phrase}`);
}
