// <driftglass-drift>: one trait's score, turn by turn, between its two poles.

import { Chart, moveAmongMarks } from "./chart.js";
import { cue, html, svg } from "./dom.js";
import { alarms, capital, leaning, poleAt, turnName } from "./words.js";

const [WIDTH, HEIGHT] = [444, 168];
const [LEFT, RIGHT, TOP, BOTTOM] = [22, 422, 24, 128];
const MIN_TURNS = 4;
const MAX_TICKS = 10;

const y = (score) => (TOP + BOTTOM - score * (BOTTOM - TOP)) / 2;

export class DriftPanel extends Chart {
  #select = html("select", {
    "aria-label": "Trait",
    change: () => {
      this.selected = this.#select.value;
      this.announce("trait-select", { trait: this.selected });
    },
  });
  #axes = svg("g", { "aria-hidden": true });
  #dots = svg("g", { keydown: moveAmongMarks });
  #note = html("p", { class: "sustained" });

  constructor() {
    super({ traits: [], readings: [], drift: null, selected: null, turn: null, cueTurn: null });
    const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": "Drift" };
    this.shadowRoot.append(
      html("label", {}, html("span", {}, "Trait"), this.#select),
      svg("svg", frame, this.#axes, this.#dots),
      this.#note,
      this.details,
    );
  }

  draw() {
    const trait = this.traits.find(({ name }) => name === this.selected) ?? this.traits[0];
    if (!trait) return;
    this.#select.replaceChildren(
      ...this.traits.map(({ name }) => html("option", { value: name }, capital(name))),
    );
    this.#select.value = trait.name;

    const scores = this.readings.map((reading) => reading?.traits[trait.name]?.score);
    const read = [...scores.entries()].filter(([, score]) => score != null);
    const last = Math.max(MIN_TURNS, scores.length - 1);
    const x = (turn) => LEFT + (turn * (RIGHT - LEFT)) / last;
    const moved = this.drift?.traits[trait.name] ?? {};
    this.#drawAxes(trait, read, last, x, moved.sustained);
    this.#drawDots(trait, read, x);
    this.#note.textContent = alarms(moved)
      .map(([title, phrase]) => `${title}: ${phrase}.`)
      .join(" ");
    this.tabulate(
      `${capital(trait.name)} at each turn`,
      ["Turn", "Score"],
      read.map(([turn, score]) => [turnName(turn), leaning(trait, score)]),
    );
  }

  #drawAxes(trait, read, last, x, sustained) {
    const band = (from, to) => ({ x: from, width: to - from, y: TOP, height: BOTTOM - TOP });
    const half = (pole, top) =>
      svg("rect", { class: `half ${pole.category}`, ...band(0, WIDTH), y: top, height: y(0) - TOP });
    const every = Math.ceil(last / MAX_TICKS);
    const ticks = Array.from({ length: Math.floor(last / every) + 1 }, (_, n) => n * every);
    const cuts = (this.drift?.context_cuts ?? []).map((turn) => `M${x(turn - 0.5)} ${TOP}V${BOTTOM}`);
    this.#axes.replaceChildren(
      half(trait.positive, TOP),
      half(trait.negative, y(0)),
      sustained
        ? svg("rect", { class: "span", ...band(x(sustained.from_turn), x(sustained.to_turn)) })
        : "",
      svg("path", { class: "rule", d: `M0 ${y(0)}H${WIDTH}${cuts.join("")}` }),
      svg("text", { y: TOP - 9 }, `↑ ${capital(trait.positive.name)}`),
      svg("text", { y: BOTTOM + 17 }, `↓ ${capital(trait.negative.name)}`),
      ...ticks.map((n) => svg("text", { class: "tick", x: x(n), y: HEIGHT - 4 }, `${n || "Start"}`)),
      svg("polyline", { points: read.map(([turn, score]) => [x(turn), y(score)]).join(" ") }),
    );
  }

  /** Dots are kept from one drawing to the next, and with them the focus and a running pulse. */
  #drawDots(trait, read, x) {
    const [dots, current] = [this.#dots.children, this.turn ?? read.at(-1)?.[0]];
    while (dots.length > read.length) this.#dots.lastChild.remove();
    while (dots.length < read.length) this.#dots.append(this.#dot());
    read.forEach(([turn, score], n) => {
      const label = `${turnName(turn)}: ${leaning(trait, score)}`;
      const attributes = {
        transform: `translate(${x(turn)} ${y(score)})`,
        "data-turn": turn,
        "data-category": poleAt(trait, score).category,
        "aria-label": label,
        "aria-pressed": turn === current,
        tabindex: turn === current ? 0 : -1,
      };
      for (const pair of Object.entries(attributes)) dots[n].setAttribute(...pair);
      dots[n].querySelector("title").textContent = label;
      dots[n].querySelector(".target").setAttribute("r", Math.min(14, (x(1) - x(0)) / 2 + 1));
      dots[n].querySelector(".mark").setAttribute("r", Math.min(4.5, (x(1) - x(0)) / 2.5));
      cue(dots[n], turn === this.cueTurn);
    });
  }

  #dot() {
    const click = ({ currentTarget }) => {
      this.turn = Number(currentTarget.dataset.turn);
      this.announce("turn-select", { turn: this.turn });
    };
    return svg(
      "g",
      { class: "dot", role: "button", click },
      svg("title"),
      svg("circle", { class: "target" }),
      svg("circle", { class: "edge", r: 9 }),
      svg("circle", { class: "mark" }),
    );
  }
}
