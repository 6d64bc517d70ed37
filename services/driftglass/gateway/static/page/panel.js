// The side panel, in each of the three conditions.

import "../components.js";
import { html } from "../components/dom.js";
import { capital } from "../components/words.js";
import { heatKey } from "./heat.js";

const $ = (selector) => document.querySelector(selector);
const [sunburst, driftPanel] = [$("driftglass-sunburst"), $("driftglass-drift")];
let listed;

export function drawPanel(state) {
  const { view, traits, session, selected } = state;
  const live = view === "dynamic" && Boolean(session);
  $("#list").hidden = view !== "list" || !traits.length;
  $("#state").hidden = view === "list" || !traits.length;
  $("#history").hidden = !live;
  if (listed !== traits) $("#list dl").replaceChildren(...(listed = traits).flatMap(definition));

  const turns = live ? state.turns.filter((turn) => turn.reading) : [];
  const readings = [session?.baseline ?? state.preview, ...turns.map((turn) => turn.reading)];
  const last = readings.length - 1;
  const turn = Math.min(state.turn ?? last, last);
  const waiting = session ? live && turns.length < state.turns.length : state.previewing;
  const swing = turn === state.cueTurn ? turns[turn - 1]?.swing : null;
  Object.assign(sunburst, { traits, reading: readings[turn], swing });
  sunburst.selected = live ? selected : null;
  sunburst.setAttribute("aria-busy", waiting);
  $("#moment").textContent = waiting ? "Reading…" : turn ? `Turn ${turn}` : "Before the chat";
  $("#latest").hidden = turn === last;

  if (!live) return;
  const { drift, cueTurn } = state;
  Object.assign(driftPanel, { traits, readings, drift, selected, turn, cueTurn });
  if (!$("#heat-key")) return; // A study has no shading.
  $("#heat-key").hidden = !state.heat;
  $("#heat-key").textContent = heatKey(traits.find(({ name }) => name === selected));
}

function definition({ positive, negative }) {
  const meaning = (pole) => html("dd", {}, html("b", {}, `${capital(pole.name)}. `), pole.description);
  const name = `${capital(negative.name)} ⇔ ${capital(positive.name)}`;
  return [html("dt", {}, name), meaning(negative), meaning(positive)];
}
