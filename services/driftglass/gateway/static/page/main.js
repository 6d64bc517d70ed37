// Joins the controls to the conversation, and the conversation to what is drawn.

import { Conversation } from "./conversation.js";
import { forgetChat, listChat, showChats } from "./earlier.js";
import { editTurn } from "./editing.js";
import { drawFeed, scrollToEnd, scrollToTurn } from "./feed.js";
import { announced } from "./followed.js";
import { drawPanel, watchPanel } from "./panel.js";
import { setUp } from "./setup.js";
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
const { state, composer } = chat;
const actions = {
  choose,
  regenerate: () => chat.regenerate(),
  edit: token ? null : (index) => editTurn(chat, index), // A token cannot copy its chat.
};

function draw() {
  const { session, status, error, turns, traits } = state;
  const writing = turns.length > 0 && !turns.at(-1).finish_reason;
  const opening = !session && traits.length > 0 && $("setup").hidden;
  const focused = document.activeElement;
  $("setup").hidden = Boolean(session) || !traits.length;
  $("composer").hidden = !session;
  $("start").disabled = Boolean(status);
  $("stop").hidden = !writing;
  $("model").textContent = state.profile ?? "";
  if ($("status").textContent !== status) $("status").textContent = status;
  composer.wait(Boolean(status), Boolean(error));
  drawError(error);
  drawPanel(session ? state : { ...state, open: "charts" });
  drawSteering(state, (direction, strength) => chat.steer(withStrength(state.steering, direction, strength)));
  drawFeed(state, actions);
  if (session && (focused.disabled || !focused.checkVisibility())) $("message").focus();
  if (session) remember("session", session.id);
  if (session) listChat(session, turns);
  if (opening) chat.preview($("prompt").value);
}

function drawError(error) {
  const [text, retry] = $("error").children;
  const final = FINAL_ERRORS[error?.code];
  $("error").hidden = !error;
  $("new-chat").hidden = $("chats").hidden = Boolean(token) || error?.code === "unauthorized";
  text.textContent = final ?? error?.message;
  retry.hidden = Boolean(final) || error?.code === "invalid_input";
  if (error?.code === "not_found" && !state.session) forgetChat(address.searchParams.get("session"));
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

setUp((prompt) => chat.preview(prompt));
watchPanel(state, choose);
on($("setup"), "submit", async (event) => {
  event.preventDefault();
  await chat.start($("prompt").value);
  $("message").focus();
});
on($("stop"), "click", () => chat.stop());
on($("error").lastElementChild, "click", () => (state.error.retry ?? (() => composer.submit()))());
on($("view"), "change", () => {
  chat.set({ view: $("view").value, turn: null });
  remember("view", state.view);
  if (!state.session) chat.preview($("prompt").value);
});
on($("chats"), "click", () => showChats(address));
on($("steer"), "click", () => chat.set({ open: state.open === "steering" ? null : "steering" }));
on($("unsteer"), "click", () => chat.steer([]));
on($("heat"), "change", () => chat.set({ heat: $("heat").checked }));
on($("latest"), "click", scrollToEnd);

on(chat, "change", draw);
on(chat, "words", () => drawFeed(state, actions));
on(chat, "sent", scrollToEnd);
on(chat, "edit", ({ detail }) => editTurn(chat, detail));
on(chat, "replied", ({ detail: turn }) => {
  const swing = state.view === "dynamic" && announced(turn);
  $("spoken").textContent = turn.reply + (swing ? ` Behavioral swing toward ${swing.toward}.` : "");
});

$("view").value = address.searchParams.get("view");
$("view").value ||= state.view;
chat.set({ view: $("view").value, profile: address.searchParams.get("profile") });
remember("view", state.view);
chat.open(address.searchParams.get("session"));
