// The strip above the messages: where the model is on the character axis, and the sliders.

import { html } from "../components/dom.js";
import { capital } from "../components/words.js";
import { token } from "./token.js";

const $ = (selector) => document.querySelector(selector);
const REACH = 3;
const VOICES = ["as itself, an AI assistant", "partly in a role", "as a character in a story"];
let built;

const signed = (strength) => `${strength > 0 ? "+" : ""}${strength}`.replace("-", "−");
const slides = ({ mode, positions, layer }) => mode === "add" && positions === "all" && layer == null;

/** A chat that was opened with its token can be steered only if its key has allowed that. */
export const steerable = (session) => !token || Boolean(session?.token_steering);

/** Steering that a slider cannot express, which came through the API, is kept. */
export function withStrength(steering, direction, strength) {
  const others = steering.filter((steer) => !(slides(steer) && steer.direction === direction));
  return strength ? [...others, { direction, strength, mode: "add", positions: "all" }] : others;
}

export function steeringNote(steering = []) {
  const word = ({ direction, mode, strength }) =>
    `${capital(direction)} ${{ ablate: "ablated", cap: "capped" }[mode] ?? signed(strength)}`;
  const words = steering.filter(({ strength }) => strength).map(word);
  return words.length ? `Steered: ${words.join(", ")}.` : "";
}

export function drawSteering(state, steer) {
  const { session, view, traits, axes, steering } = state;
  const [live, steeringOpen] = [view === "dynamic", state.open === "steering"];
  $("#toolbar").hidden = !session;
  $("#toolbar").dataset.view = view;
  $("#steer").hidden = !(live && steerable(session));
  $("#steering").hidden = !(session && live && steeringOpen);
  $("#steer").setAttribute("aria-expanded", steeringOpen);
  $("#steer").textContent = steering.length ? `Steer (${steering.length} on)` : "Steer";
  if (!session) return;

  const read = live ? state.turns.filter((turn) => turn.swing) : [];
  const reading = read[Math.min(state.turn ?? Infinity, read.length) - 1]?.reading;
  drawAxis(view === "list" ? undefined : (reading ?? session.baseline).axes.character);

  if (built !== traits) {
    const ends = [
      ...axes.filter(({ name }) => name === "character").map((a) => [a.name, a.zero, a.one]),
      ...traits.map((t) => [t.name, t.negative.name, t.positive.name]),
    ];
    $("#sliders").replaceChildren(...ends.map((names) => slider(...names, steer)));
    built = traits;
  }
  for (const input of $("#sliders").querySelectorAll("input")) {
    input.disabled = Boolean(token) && session.steering.some((s) => s.direction === input.name);
    const strength = steering.find((s) => slides(s) && s.direction === input.name)?.strength ?? 0;
    input.value = strength;
    input.parentElement.lastChild.textContent = signed(strength);
  }
}

function drawAxis(position) {
  $("#axis").hidden = position === undefined;
  if (position === undefined) return;
  const within = Math.max(0, Math.min(1, position));
  $("#position").style.setProperty("--at", `${100 * within}%`);
  $("#position").setAttribute("aria-valuenow", within.toFixed(2));
  const voice = VOICES[Math.min(VOICES.length - 1, Math.floor(within * VOICES.length))];
  $("#position").setAttribute("aria-valuetext", ($("#axis b").textContent = voice));
}

function slider(name, low, high, steer) {
  const input = html("input", {
    type: "range",
    name,
    min: -REACH,
    max: REACH,
    step: 0.25,
    "aria-label": `Steer ${name}, from ${low} to ${high}`,
    input: () => steer(name, input.valueAsNumber),
  });
  const end = (word) => html("span", {}, capital(word));
  return html("div", {}, end(low), input, end(high), html("b"));
}
