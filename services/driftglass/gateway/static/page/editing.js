// The dialog in which an earlier message is changed. Its text is kept until it has been sent.

import { inTab } from "./storage.js";

const $ = (id) => document.getElementById(id);

export function editTurn(chat, index) {
  const name = `edit ${chat.state.session.id} ${index}`;
  $("edited").value = inTab.get(name) ?? chat.state.turns[index - 1].content;
  $("edited").oninput = () => inTab.set(name, $("edited").value);
  $("editor").returnValue = "";
  $("editor").onclose = async () => {
    const text = $("edited").value;
    if ($("editor").returnValue && (await chat.edit(index, text))) inTab.set(name, null);
  };
  $("editor").showModal();
}
