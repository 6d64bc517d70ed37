// Choosing a persona. A prompt of one's own is kept apart, so that trying an example loses nothing.

import { html } from "../components/dom.js";
import { PERSONAS } from "./personas.js";
import { inBrowser, inTab } from "./storage.js";

const $ = (id) => document.getElementById(id);
const own = { name: "Your own", blurb: "What you wrote", prompt: inBrowser.get("own prompt") };
const choices = [...PERSONAS, own];

/** `changed` is called with each new prompt. */
export function setUp(changed) {
  const show = (text) => {
    inTab.set("prompt", ($("prompt").value = text));
    mark();
    changed(text);
  };
  const button = (choice) =>
    html(
      "button",
      { type: "button", click: () => show(choice.prompt) },
      html("b", {}, choice.name),
      html("span", { class: "quiet" }, choice.blurb),
    );
  $("personas").append(...choices.map(button));
  $("prompt").addEventListener("input", ({ target: { value } }) => {
    if (value.trim() && PERSONAS.every(({ prompt }) => prompt !== value)) {
      inBrowser.set("own prompt", (own.prompt = value));
    }
    show(value);
  });
  $("prompt").value = inTab.get("prompt") ?? PERSONAS[0].prompt;
  mark();
}

function mark() {
  for (const [n, button] of [...$("personas").children].entries()) {
    button.hidden = !choices[n].prompt;
    button.setAttribute("aria-pressed", choices[n].prompt === $("prompt").value);
  }
}
