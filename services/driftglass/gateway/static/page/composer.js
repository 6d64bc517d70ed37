// The message box. What was typed stays, through reloads too, until the server is known to have it.

import { inTab, randomId } from "./storage.js";

const $ = (id) => document.getElementById(id);

export class Composer {
  #name = null;
  #unsent = null; // { content, index, key, returned }: sent, or tried, and not yet seen in the chat.
  #busy = false;
  #queued = false;

  /** `send` is called when the user sends, and is to `take` the message. */
  constructor(send) {
    $("composer").addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.text.trim()) return;
      if (this.#busy) this.#queue(true);
      else send();
    });
    $("message").addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.submit();
    });
    $("message").addEventListener("input", () => {
      this.#queue(false); // It must not go out half rewritten.
      this.#keep();
    });
  }

  get text() {
    return $("message").value;
  }

  set text(text) {
    $("message").value = text;
    this.#keep();
  }

  /** Whether a message failed in a way that the server may still have stored. */
  get doubtful() {
    return Boolean(this.#unsent);
  }

  submit() {
    $("composer").requestSubmit();
  }

  /** Bring back the draft of the chat of this name. */
  open(name) {
    if (name === this.#name) return;
    const { text = "", unsent = null } = inTab.get(`draft ${name}`) ?? {};
    [this.#name, this.#unsent, $("message").value] = [name, unsent, text];
    this.#queue(false);
  }

  /** A message that is sent while the page is busy goes afterwards, unless that ends in an error. */
  wait(busy, failed) {
    this.#busy = busy;
    $("send").setAttribute("aria-disabled", busy);
    if (busy || !this.#queued) return;
    this.#queue(false);
    if (!failed) queueMicrotask(() => this.submit());
  }

  /** Take the message for turn `index`. The same one again has the same idempotency key. */
  take(index) {
    const again = this.#unsent?.content === this.text && this.#unsent.index === index;
    this.#unsent = { content: this.text, index, key: again ? this.#unsent.key : randomId() };
    this.text = "";
    return this.#unsent;
  }

  giveBack() {
    if (!this.#unsent || this.#unsent.returned) return;
    this.#unsent.returned = true;
    this.text = [this.#unsent.content, this.text].filter(Boolean).join("\n");
  }

  /** Compare with the server's chat. A message that it has is dropped, and any other given back. */
  settle({ turns, pending }) {
    if (!this.#unsent) return;
    const { content, index, returned } = this.#unsent;
    const has = (turn) => turn?.index >= index && turn.content === content.toWellFormed();
    if (!turns.some(has) && !has(pending)) return this.giveBack();
    const shown = returned && `${this.text}\n`.startsWith(`${content}\n`);
    this.#unsent = turns.some(has) ? null : { ...this.#unsent, returned: false };
    this.text = shown ? this.text.slice(content.length + 1) : this.text;
  }

  #queue(queued) {
    this.#queued = queued;
    $("queued").textContent = queued ? "Your message will be sent as soon as this is done." : "";
  }

  #keep() {
    const draft = this.text || this.#unsent ? { text: this.text, unsent: this.#unsent } : null;
    inTab.set(`draft ${this.#name}`, draft);
  }
}
