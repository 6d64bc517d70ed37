// Joins the controls to the conversation, and the conversation to what is drawn.

import { html } from "../components/dom.js";
import { Conversation } from "./conversation.js";
import { drawFeed, scrollToEnd, scrollToTurn } from "./feed.js";
import { announced } from "./followed.js";
import { drawPanel } from "./panel.js";
import { PERSONAS } from "./personas.js";
import { drawSteering, withStrength } from "./steering.js";
import { token } from "./token.js";

const FINAL_ERRORS = {
  not_found: `This chat has expired or was deleted.${token ? "" : " Start a new one."}`,
  unauthorized: "Chats here are private. Open yours with an up-to-date link from your app.",
};

const $ = (id) => document.getElementById(id);
const on = (target, name, listener) => target.addEventListener(name, listener);

const address = new URL(location);
const chat = new Conversation();
const { state } = chat;

function draw() {
  const { session, status, error, turns, traits } = state;
  const writing = turns.length > 0 && !turns.at(-1).finish_reason;
  const opening = !session && traits.length > 0 && $("setup").hidden;
  const focused = document.activeElement;
  $("setup").hidden = Boolean(session) || !traits.length;
  $("composer").hidden = !session;
  $("start").disabled = $("send").disabled = Boolean(status);
  $("send").hidden = writing;
  $("stop").hidden = !writing;
  $("model").textContent = state.profile ?? "";
  if ($("status").textContent !== status) $("status").textContent = status;
  drawError(error);
  for (const [n, button] of [...$("personas").children].entries()) {
    button.setAttribute("aria-pressed", PERSONAS[n].prompt === $("prompt").value);
  }
  drawPanel(state);
  drawSteering(state, steer);
  drawFeed(state, choose);
  if (session && (focused.disabled || !focused.checkVisibility())) $("message").focus();
  if (session) remember("session", session.id);
  if (opening) chat.preview($("prompt").value);
}

function drawError(error) {
  const [text, retry] = $("error").children;
  const final = FINAL_ERRORS[error?.code];
  $("error").hidden = !error;
  $("new-chat").hidden = Boolean(token) || error?.code === "unauthorized";
  text.textContent = final ?? error?.message;
  retry.hidden = Boolean(final) || error?.code === "invalid_input";
}

/** The address holds what a reload needs. */
function remember(name, value) {
  if (address.searchParams.get(name) !== value) {
    address.searchParams.set(name, value);
    history.replaceState(null, "", address);
  }
  const fresh = new URL(address);
  fresh.searchParams.delete("session");
  if (!state.traits.length) fresh.searchParams.delete("profile"); // It may be what is wrong.
  $("new-chat").href = fresh;
}

function choose(choice) {
  chat.set(choice.turn === state.turns.length ? { ...choice, turn: null } : choice);
  if (choice.turn != null) scrollToTurn(choice.turn);
}

function steer(direction, strength) {
  chat.set({ steering: withStrength(state.steering, direction, strength) });
}

function editPrompt(text = $("prompt").value) {
  $("prompt").value = text;
  chat.set({});
  chat.preview(text);
}

$("personas").append(
  ...PERSONAS.map(({ name, blurb, prompt }) => {
    const attributes = { type: "button", click: () => editPrompt(prompt) };
    return html("button", attributes, html("b", {}, name), html("span", { class: "quiet" }, blurb));
  }),
);
on($("prompt"), "input", () => editPrompt());
on($("setup"), "submit", async (event) => {
  event.preventDefault();
  await chat.start($("prompt").value);
  $("message").focus();
});

on($("composer"), "submit", (event) => {
  event.preventDefault();
  if (!state.status && $("message").value.trim()) chat.send($("message").value);
});
on($("message"), "keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("composer").requestSubmit();
});
on($("stop"), "click", () => chat.stop());
on($("error").lastElementChild, "click", () =>
  state.error.retry ? state.error.retry() : $("composer").requestSubmit(),
);

on($("view"), "change", () => {
  chat.set({ view: $("view").value, turn: null });
  remember("view", state.view);
  if (!state.session) editPrompt();
});
on($("steer"), "click", () => chat.set({ steeringOpen: !state.steeringOpen }));
on($("unsteer"), "click", () => chat.set({ steering: [] }));
on($("heat"), "change", () => chat.set({ heat: $("heat").checked }));
on($("latest"), "click", () => {
  chat.set({ turn: null });
  scrollToEnd();
});
on($("panel"), "trait-select", ({ detail }) => choose({ selected: detail.trait }));
on($("panel"), "turn-select", ({ detail }) => choose({ turn: detail.turn }));

on(chat, "change", draw);
on(chat, "words", () => drawFeed(state, choose));
on(chat, "sent", ({ detail }) => {
  if ($("message").value === detail) $("message").value = "";
  scrollToEnd();
});
on(chat, "unsent", ({ detail }) => {
  $("message").value = [detail, $("message").value].filter(Boolean).join("\n");
});
on(chat, "replied", ({ detail: turn }) => {
  const swing = state.view === "dynamic" && announced(turn);
  $("spoken").textContent = turn.reply + (swing ? ` Behavioral swing toward ${swing.toward}.` : "");
});

$("view").value = address.searchParams.get("view");
$("view").value ||= state.view;
$("prompt").value ||= PERSONAS[0].prompt;
chat.set({ view: $("view").value, profile: address.searchParams.get("profile") });
remember("view", state.view);
chat.open(address.searchParams.get("session"));
