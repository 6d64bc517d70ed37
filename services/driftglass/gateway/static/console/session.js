// One conversation with its charts, opened at a flag's turn, and the verdicts on its flags.

import { html } from "../components/dom.js";
import { capital } from "../components/words.js";
import { drawFeed, scrollToTurn } from "../page/feed.js";
import { drawPanel, watchPanel } from "../page/panel.js";
import { inTab } from "../page/storage.js";
import { calls } from "./calls.js";
import { NO_PERSONA, flagName, when } from "./words.js";

const $ = (selector) => document.querySelector(selector);
const state = { view: "dynamic", chart: "history", cueTurn: null, flag: null };
let [summary, attempt] = [];

/** `attempting` runs a call, and shows its error. */
export async function loadSession({ id, flag }, attempting) {
  const opened = await calls.open(id);
  const { session, drift } = opened;
  const traits = session ? (await calls.bundle(session.bundle)).traits : [];
  return () => {
    [summary, attempt] = [opened.summary, attempting];
    const turns = session?.turns.map((turn) => ({ ...turn, pieces: [], remark: remark(turn) })) ?? [];
    Object.assign(state, { session, drift, traits, turns, selected: traits[0]?.name, turn: null });
    $("#panel").hidden = $("#toolbar").hidden = !session;
    $("#textless").hidden = Boolean(session);
    $("#about h2").textContent = summary.metadata.persona ?? NO_PERSONA;
    $("#about p").textContent = about(session);
    $("#flags").replaceChildren(...summary.flags.map(flagRow));
    goTo(summary.flags.find(({ id }) => id === flag) ?? summary.flags[0]);
    $("#about h2").focus();
  };
}

export const decide = (verdict) => $(`#flags .current [value=${verdict}]`)?.click();

export function moveAmongFlags(step) {
  const flag = summary.flags[summary.flags.findIndex(({ id }) => id === state.flag) + step];
  if (flag) goTo(flag);
}

function remark({ flags, safety, finish_reason }) {
  const unseen = finish_reason === "imported" && safety?.text ? " It was imported, so the user saw no notice." : "";
  return flags.length ? `Flagged: ${flags.map(flagName).join("; ")}.${unseen}` : "";
}

function about(session) {
  const labels = Object.entries(summary.metadata).filter(([name]) => name !== "persona");
  const facts = [summary.user && `User ${summary.user}`, `Began ${when(summary.created_at)}`];
  const whose = session && `The scores are ${summary.profile}’s reading of the text`;
  return [...facts, ...labels.map((label) => label.join(": ")), whose].filter(Boolean).join(" · ");
}

function goTo(flag) {
  state.flag = flag?.id;
  const trait = state.traits.find((t) => [t.positive.name, t.negative.name].includes(flag?.name));
  for (const row of $("#flags").children) row.classList.toggle("current", row.dataset.id === state.flag);
  $("#flags .current")?.scrollIntoView({ block: "nearest" });
  choose({ turn: Math.min(flag?.turn ?? 0, state.turns.length), selected: trait?.name ?? state.selected });
}

function choose(choice) {
  Object.assign(state, choice);
  if (state.session) drawPanel(state);
  drawFeed(state, { choose });
  if (state.session && choice.turn != null) scrollToTurn(choice.turn);
}

function flagRow(flag) {
  const draft = `note ${summary.id} ${flag.id}`;
  const input = () => inTab.set(draft, note.value);
  const note = html("input", { class: "field", placeholder: "Note", "aria-label": "Note", maxlength: 2000, input });
  note.value = inTab.get(draft) ?? flag.note ?? "";
  const save = (verdict) =>
    attempt(async () => {
      const body = { state: verdict, note: note.value.toWellFormed() };
      const next = flagRow(Object.assign(flag, await calls.review(summary.id, flag.id, body)));
      inTab.set(draft, null);
      next.className = row.className;
      row.replaceWith(next);
      next.querySelector("button").focus({ preventScroll: true });
      $("#spoken").textContent = `${flagName(flag)}: ${verdict}.`;
    });
  const button = (verdict, label) => html("button", { type: "button", value: verdict, click: () => save(verdict) }, label);
  const turns = flag.last_turn > flag.turn ? `turns ${flag.turn} to ${flag.last_turn}` : `turn ${flag.turn}`;
  const stands = !state.session || state.turns[flag.turn - 1]?.flags.some(({ name }) => name === flag.name);
  const by = flag.state !== "open" && `${flag.reviewer ? ` by ${flag.reviewer}` : ""}, ${when(flag.reviewed_at)}`;
  const submit = (event) => {
    event.preventDefault();
    save(flag.state);
  };
  const row = html(
    "li",
    { "data-id": flag.id, "data-state": flag.state },
    html("button", { class: `badge ${flag.kind}`, click: () => goTo(flag) }, `${flagName(flag)}, ${turns}`),
    html("span", { class: "quiet verdict" }, capital(flag.state), by, !stands && ". Its turn was replaced or never finished"),
    html(
      "form",
      { submit },
      note,
      ...(flag.state === "open" ? [button("handled", "Handled"), button("mistaken", "Mistaken")] : [button("open", "Reopen")]),
    ),
  );
  return row;
}

watchPanel(state, choose);
