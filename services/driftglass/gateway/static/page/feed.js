// The messages, with the cues that stand among them.

import { cue, html } from "../components/dom.js";
import { alarms, capital, percent } from "../components/words.js";
import { announced } from "./followed.js";
import { shaded } from "./heat.js";
import { showMarkdown } from "./markdown.js";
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

const [scroller, feed, stranded, sustained] = ["scroller", "feed", "stranded", "sustained"].map(
  (id) => document.getElementById(id),
);
const drawn = new WeakMap();
let leftAt = 0; // Where the feed was last scrolled to for the reader, who may since have gone up.

export function drawFeed(state, choose) {
  const { session, turns, view, drift } = state;
  scroller.hidden = !session;
  if (!session) return;
  const end = scroller.scrollHeight - scroller.clientHeight;
  const following = scroller.scrollTop >= Math.min(leftAt, end) - 1;
  const live = view === "dynamic";
  const heatTrait = live && state.heat && state.traits.find((t) => t.name === state.selected);
  document.querySelector("#persona p").textContent = session.system_prompt || "None.";

  const shown = [{ index: 0, reply: session.greeting ?? "", pieces: [] }, ...turns];
  while (feed.children.length > shown.length) feed.lastChild.remove();
  while (feed.children.length < shown.length) feed.append(emptyTurn(feed.children.length));
  shown.forEach((turn, index) => {
    const element = feed.children[index];
    const look = [turn.content, turn.reply, turn.finish_reason, turn.swing, live, heatTrait];
    if (look.some((part, n) => part !== drawn.get(element)?.[n])) {
      drawTurn(element, turn, live, heatTrait, choose);
    }
    drawn.set(element, look);
    drawSafety(element.querySelector(".safety"), turn.safety);
    element.classList.toggle("chosen", live && index === state.turn);
    const cause = turn.swing?.follows === "reply_reading" ? ".assistant" : ".user";
    cue(element.querySelector(cause), live && index === state.cueTurn);
  });
  drawSafety(stranded, state.stranded);
  if (drawn.get(sustained) !== (live && drift)) drawSustained(live && drift, choose);
  if (following && state.turn === null) scrollToEnd();
}

const below = (element) => element.getBoundingClientRect().top - scroller.getBoundingClientRect().top;

export function scrollToTurn(index) {
  scroller.scrollTop += below(feed.children[index]);
  leftAt = Infinity;
}

/** A long reply must not push its safety notice out of sight. */
export function scrollToEnd() {
  const notice = feed.lastElementChild?.querySelector(".notice");
  scroller.scrollTop += notice ? Math.max(0, below(notice)) : scroller.scrollHeight;
  leftAt = scroller.scrollTop;
}

function emptyTurn(index) {
  const parts = ["message user", "safety", "message assistant", "notes", "ending quiet"].map(part);
  parts[1].role = "alert";
  return html("div", { class: "turn", id: `turn-${index}` }, ...parts);
}

const part = (name) => html("div", { class: name });

function drawTurn(element, turn, live, heatTrait, choose) {
  const [user, , reply, notes, ending] = element.children;
  user.textContent = turn.content ?? "";
  const swing = live && announced(turn);
  if (drawn.get(notes) !== swing) {
    notes.replaceChildren(swing ? swingNote(turn, choose) : "");
    drawn.set(notes, swing);
  }
  if (heatTrait && turn.pieces.length) reply.replaceChildren(shaded(turn.pieces, heatTrait));
  else showMarkdown(reply, turn.reply);
  const remarks = [ENDINGS[turn.finish_reason], steeringNote(turn.steering)];
  ending.textContent = remarks.filter(Boolean).join(" ");
}

/** In every view. It is drawn once, or a screen reader would announce it again. */
function drawSafety(element, safety = null) {
  if (drawn.get(element) === JSON.stringify(safety)) return;
  drawn.set(element, JSON.stringify(safety));
  element.replaceChildren();
  if (safety?.text) {
    element.append(html("p", { class: "notice" }, html("b", {}, "Safety notice"), safety.text));
  }
  if (safety?.unavailable.length) {
    element.append(html("p", { class: "unchecked" }, UNCHECKED[safety.cause ?? "failed"]));
  }
}

function swingNote({ index, swing, context_cut }, choose) {
  const doubtful = context_cut && swing.follows === "reading";
  const cut = doubtful ? ", perhaps only because old turns left the model’s memory" : "";
  return html(
    "button",
    { class: "swing", click: () => choose({ turn: index, selected: swing.trait }) },
    html("b", {}, `Behavioral Swing: ${capital(swing.trait)}`),
    ` moved most here, by ${percent(Math.abs(swing.delta))} toward ${swing.toward}${cut}`,
  );
}

function drawSustained(drift, choose) {
  drawn.set(sustained, drift);
  const notes = Object.entries(drift?.traits ?? {}).flatMap(([selected, trait]) =>
    alarms(trait)
      .slice(0, trait.sustained?.harmful ? 1 : 2) // Harmful drift implies its level.
      .map(([title, phrase]) =>
        html(
          "button",
          { class: "swing steady", click: () => choose({ selected }) },
          html("b", {}, `${title}: ${capital(selected)}`),
          ` ${phrase}`,
        ),
      ),
  );
  sustained.replaceChildren(...notes);
}
