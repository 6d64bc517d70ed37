// The side panel, in each of the three conditions.

import "../components.js";
import { html } from "../components/dom.js";
import { capital } from "../components/words.js";
import { announced, followed } from "./followed.js";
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

  if (!live) return;
  const { drift, cueTurn } = state;
  if (writing && turns.at(-1).swing.notable === false) readings.pop(); // Plot no forecast.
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
