// The heat map. Only a stream has each word's scores, so the tab keeps them for a reload.

import { html } from "../components/dom.js";
import { leaning } from "../components/words.js";
import { inTab } from "./storage.js";

const FAINT = 0.25;

export const keepPieces = (session, turn, pieces) => inTab.set(`pieces:${session}:${turn}`, pieces);

export function keptPieces(session, { index, reply }) {
  const pieces = inTab.get(`pieces:${session}:${index}`) ?? [];
  return pieces.map(({ text }) => text).join("") === reply ? pieces : [];
}

export function shaded(pieces, trait) {
  const spans = pieces.map(({ text, scores }) => {
    const score = Math.max(-1, Math.min(1, scores[trait.name] ?? 0));
    const side = Math.abs(score) < FAINT ? "" : score > 0 ? "positive" : "negative";
    const span = html("span", { class: side, title: leaning(trait, score) }, text);
    span.style.setProperty("--heat", `${Math.abs(score) * 40}%`);
    span.style.setProperty("--tone", score > 0 ? "var(--cue)" : "var(--accent)");
    return span;
  });
  return html("p", { class: "heat" }, ...spans);
}

export const heatKey = ({ positive, negative }) =>
  `Amber with a solid line is ${positive.name}; blue with a dotted line is ${negative.name}. ` +
  "Together the words make the reply’s score. Only replies written in this tab are shaded.";
