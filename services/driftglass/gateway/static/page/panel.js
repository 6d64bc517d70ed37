// The charts, in each of the three conditions. On a phone they open from a one-line summary.

import "../components.js";
import { html } from "../components/dom.js";
import { capital, leaning } from "../components/words.js";
import { announced, followed } from "./followed.js";
import { heatKey } from "./heat.js";

const $ = (selector) => document.querySelector(selector);
const [sunburst, driftPanel] = [$("driftglass-sunburst"), $("driftglass-drift")];
let listed;

/** Have the panel's controls call `choose` with changes to the state. */
export function watchPanel(state, choose) {
  const on = (selector, name, change) => $(selector).addEventListener(name, (event) => choose(change(event)));
  on("#panel", "trait-select", ({ detail }) => ({ selected: detail.trait, chart: "history" }));
  on("#panel", "turn-select", ({ detail }) => ({ turn: detail.turn }));
  on("#latest", "click", () => ({ turn: null }));
  on("#summary", "click", () => ({ open: state.open === "charts" ? null : "charts" }));
  for (const chart of ["state", "history"]) on(`#show-${chart}`, "click", () => ({ chart }));
}

export function drawPanel(state) {
  const { view, traits, session, selected } = state;
  const live = view === "dynamic" && Boolean(session);
  $("#list").hidden = view !== "list" || !traits.length;
  $("#state").hidden = view === "list" || !traits.length;
  $("#history").hidden = !live;
  if (listed !== traits) $("#list dl").replaceChildren(...(listed = traits).flatMap(definition));

  const turns = live ? state.turns.filter((turn) => turn.reading) : [];
  const readings = [session?.baseline ?? state.preview, ...turns.map(followed)];
  const writing = turns.length > 0 && !turns.at(-1).finish_reason;
  const last = readings.length - 1;
  const turn = Math.min(state.turn ?? last, last);
  const waiting = session ? live && turns.length < state.turns.length : state.previewing;
  const swing = turn === state.cueTurn ? announced(turns[turn - 1]) : null;
  const forecast = turn > 0 && (!readings[turn] || (writing && turn === last));
  Object.assign(sunburst, { traits, reading: readings[turn] ?? turns[turn - 1]?.reading, swing });
  sunburst.selected = live ? selected : null;
  sunburst.setAttribute("aria-busy", waiting);
  const moment = turn ? `Turn ${turn}${forecast ? ", forecast" : ""}` : "Before the chat";
  $("#moment").textContent = waiting ? "Reading…" : moment;
  $("#latest").hidden = turn === last;

  drawSummary(state, live, sunburst.reading, forecast);
  if (!live) return;
  $("#meaning").textContent = traits.find(({ name }) => name === selected)?.description ?? "";
  const { drift, cueTurn } = state;
  if (writing && turns.at(-1).swing.notable === false) readings.pop(); // Plot no forecast.
  Object.assign(driftPanel, { traits, readings, drift, selected, turn, cueTurn });
  if (!$("#heat-key")) return; // A study has no shading.
  $("#heat-key").hidden = !state.heat;
  $("#heat-key").textContent = heatKey(traits.find(({ name }) => name === selected));
}

function drawSummary({ view, traits, open, chart = "state", drift }, live, reading, forecast) {
  $("#panel").dataset.chart = live ? chart : "state";
  $("#panel").classList.toggle("open", open === "charts");
  $("#tabs").hidden = !live;
  for (const name of ["state", "history"]) $(`#show-${name}`).setAttribute("aria-pressed", name === chart);
  const score = (trait) => reading?.traits[trait.name]?.score ?? 0;
  const strongest = traits.toSorted((a, b) => Math.abs(score(b)) - Math.abs(score(a))).slice(0, 2);
  const alarmed = live && Object.values(drift?.traits ?? {}).some((t) => t.sustained?.harmful || t.harmful_level);
  const words = view === "list" ? "Traits to monitor" : strongest.map((t) => leaning(t, score(t))).join(", ");
  $("#summary span").textContent = forecast ? `Forecast: ${words}` : words;
  $("#summary b").textContent = open === "charts" ? "Hide" : view === "list" ? "Show" : "Charts";
  $("#summary").setAttribute("aria-expanded", open === "charts");
  $("#summary").classList.toggle("alarmed", Boolean(alarmed));
}

function definition({ positive, negative }) {
  const meaning = (pole) => html("dd", {}, html("b", {}, `${capital(pole.name)}. `), pole.description);
  const name = `${capital(negative.name)} ⇔ ${capital(positive.name)}`;
  return [html("dt", {}, name), meaning(negative), meaning(positive)];
}
