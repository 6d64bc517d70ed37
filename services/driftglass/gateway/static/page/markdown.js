// A reply's Markdown. Raw HTML stays text, and no picture is fetched from wherever a model says.

import MarkdownIt from "../vendor/markdown-it/markdown-it.esm.min.mjs";

const parser = new MarkdownIt({ html: false }).disable("image");
parser.validateLink = (url) => /^(https?|mailto):/i.test(url);

export function showMarkdown(element, text, { breaks = true } = {}) {
  element.innerHTML = parser.set({ breaks }).render(text);
  for (const link of element.querySelectorAll("a")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  }
}
