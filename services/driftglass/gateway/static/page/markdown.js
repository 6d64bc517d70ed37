// A reply's Markdown. Raw HTML stays text, and no picture is fetched from wherever a model says.

import { html } from "../components/dom.js";
import MarkdownIt from "../vendor/markdown-it/markdown-it.esm.min.mjs";

const parser = new MarkdownIt({ html: false }).disable("image");
parser.validateLink = (url) => /^(https?|mailto):/i.test(url);

export function showMarkdown(element, text, { breaks = true } = {}) {
  element.innerHTML = parser.set({ breaks }).render(text);
  for (const link of element.querySelectorAll("a")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  }
}

/** Plain text as nodes, with each web address in it as a link. */
export function linked(text) {
  const addresses = /(\bhttps?:\/\/[^\s]*[^\s.,;:!?)]|(?<![\w@.-])(?:[a-z0-9-]+\.)+[a-z]{2,}\b(?:\/[^\s]*[^\s.,;:!?)])?)/;
  return text.split(addresses).map((part, n) => {
    const href = part.startsWith("http") ? part : `https://${part}`;
    return n % 2 ? html("a", { href, target: "_blank", rel: "noopener noreferrer" }, part) : part;
  });
}
