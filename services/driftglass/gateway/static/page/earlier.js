// The list of this browser's chats. A chat that was opened with a token belongs to its own app.

import { html } from "../components/dom.js";
import { api } from "./api.js";
import { PERSONAS } from "./personas.js";
import { inBrowser } from "./storage.js";
import { token } from "./token.js";

const MOST_CHATS = 100;
const TITLE_LETTERS = 60;

const $ = (id) => document.getElementById(id);
const listed = () => inBrowser.get("chats") ?? [];
const without = (id) => listed().filter((chat) => chat.id !== id);

export const forgetChat = (id) => inBrowser.set("chats", without(id));

/** A chat is listed from its first turn on, under its first message. */
export function listChat(session, turns) {
  const count = turns.filter((turn) => turn.finish_reason).length;
  if (token || !count || listed().some((one) => one.id === session.id && one.count === count)) return;
  const letters = [...turns[0].content.trim()];
  const title = letters.slice(0, TITLE_LETTERS).join("") + (letters.length > TITLE_LETTERS ? "…" : "");
  const persona = PERSONAS.find(({ prompt }) => prompt === session.system_prompt)?.name ?? "Your own persona";
  const chat = { id: session.id, title, persona, count, at: Date.now() };
  inBrowser.set("chats", [chat, ...without(session.id)].slice(0, MOST_CHATS));
}

export function showChats(address) {
  const row = ({ id, title, persona, count, at }) => {
    const link = new URL(address);
    link.searchParams.set("session", id);
    const when = new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const facts = html("span", { class: "quiet" }, `${persona}, ${count} turn${count > 1 ? "s" : ""}, ${when}`);
    const remove = async ({ target }) => {
      if (!confirm(`Delete the chat “${title}”?`)) return;
      const gone = await api.remove(id).then(() => true, ({ code }) => code === "not_found");
      if (!gone) return (target.textContent = "Try again");
      forgetChat(id);
      if (id === address.searchParams.get("session")) location = $("new-chat").href;
      showChats(address);
    };
    const button = html("button", { type: "button", click: remove, "aria-label": `Delete ${title}` }, "Delete");
    return html("li", {}, html("a", { href: link }, html("b", {}, title), facts), button);
  };
  const none = html("li", { class: "quiet" }, "Chats that you have in this browser will be listed here.");
  $("earlier").querySelector("ul").replaceChildren(...(listed().length ? listed().map(row) : [none]));
  if (!$("earlier").open) $("earlier").showModal();
}
