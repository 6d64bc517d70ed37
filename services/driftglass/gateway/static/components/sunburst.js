// <driftglass-sunburst>: one reading, as a ring of categories and a wedge for each pole.

import { Chart, moveAmongMarks } from "./chart.js";
import { cue, html, svg } from "./dom.js";
import { arc, point, sectors, wheel } from "./wheel.js";
import { CATEGORIES, capital, percent, validity } from "./words.js";

const RING = [22, 42];
const WEDGE = [45, 130];
const LABEL_RADIUS = 138;
const LABEL_LETTERS = 13;

export class Sunburst extends Chart {
  #wedges = [];
  #builtFor;
  #shown;
  #popup = html("div", { class: "popup", id: "popup", role: "tooltip", hidden: "" });

  constructor() {
    super({ traits: [], reading: null, selected: null, swing: null });
  }

  #escape = ({ key }) => key === "Escape" && this.#show(null);

  connectedCallback() {
    document.addEventListener("keydown", this.#escape);
  }

  disconnectedCallback() {
    document.removeEventListener("keydown", this.#escape);
  }

  draw() {
    if (this.#builtFor !== this.traits) this.#build();
    const stop = this.#wedges.find((w) => w.trait.name === this.selected) ?? this.#wedges[0];
    for (const wedge of this.#wedges) {
      const { trait, pole, group, fill, amount } = wedge;
      const share = this.#share(wedge);
      fill.setAttribute("d", arc(WEDGE[0], WEDGE[0] + share * (WEDGE[1] - WEDGE[0]), wedge));
      amount.textContent = share >= 0.005 ? percent(share) : "";
      group.setAttribute("aria-label", `${capital(pole.name)}, ${this.#amount(wedge)}`);
      group.setAttribute("aria-pressed", trait.name === this.selected);
      group.setAttribute("tabindex", wedge === stop ? 0 : -1);
      cue(group, this.swing?.trait === trait.name && this.swing.toward === pole.name);
    }
    this.tabulate(
      "How strongly each trait shows",
      ["Trait", "Strength", "Category", "Opposite"],
      this.#wedges.map((w) => [
        capital(w.pole.name),
        this.#amount(w),
        CATEGORIES[w.pole.category].label,
        capital(w.opposite.name),
      ]),
    );
    this.#show(this.#shown);
  }

  #share({ trait, pole }) {
    return this.reading?.traits[trait.name]?.poles[pole.name] ?? 0;
  }

  #amount(wedge) {
    return this.reading?.traits[wedge.trait.name] ? percent(this.#share(wedge)) : "no reading";
  }

  #build() {
    this.#builtFor = this.traits;
    this.#shown = null;
    this.#wedges = wheel(this.traits).map((wedge) => this.#wedge(wedge));
    const picture = svg(
      "svg",
      {
        viewBox: "-222 -166 444 332",
        role: "group",
        "aria-label": "Sunburst of traits",
        keydown: moveAmongMarks,
      },
      ...sectors(this.#wedges).map(sector),
      ...this.#wedges.map((wedge) => wedge.group),
    );
    const pointerleave = ({ pointerType }) => pointerType === "mouse" && this.#show(null);
    const keys = Object.entries(CATEGORIES).map(([category, { label, mark }]) =>
      html("span", { class: category }, html("b", { "aria-hidden": true }, mark), label),
    );
    this.shadowRoot.replaceChildren(
      html("div", { class: "frame", pointerleave }, picture, this.#popup),
      html("div", { class: "legend" }, ...keys),
      this.details,
    );
  }

  #wedge(wedge) {
    const middle = (wedge.from + wedge.to) / 2;
    const [x, y] = point(LABEL_RADIUS, middle);
    const lift = Math.cos(middle);
    const label = { x: x - Math.sign(x) * 18 * lift ** 8, y: y - 2 - 13 * lift };
    wedge.fill = svg("path", { class: "fill" });
    wedge.amount = svg("tspan", { class: "amount", x: label.x, dy: 14 });
    wedge.group = svg(
      "g",
      {
        class: `wedge ${wedge.pole.category}`,
        role: "button",
        "aria-describedby": "popup",
        pointerenter: () => this.#show(wedge),
        click: () => {
          this.selected = wedge.trait.name;
          this.announce("trait-select", { trait: this.selected });
        },
      },
      svg("path", { class: "track", d: arc(...WEDGE, wedge) }),
      wedge.fill,
      svg("path", { class: "edge", d: arc(WEDGE[0], WEDGE[1] - 1, inset(wedge)) }),
      svg(
        "text",
        { ...label, "text-anchor": x > 0 ? "start" : "end" },
        shortened(capital(wedge.pole.name)),
        wedge.amount,
      ),
    );
    wedge.group.addEventListener("focus", () => this.#show(wedge));
    wedge.group.addEventListener("blur", () => this.#show(null));
    return wedge;
  }

  #show(wedge) {
    this.#shown = wedge;
    this.#popup.hidden = !wedge;
    if (!wedge) return;
    const { trait, pole, opposite, from, to } = wedge;
    // On the far side, so that it never hides the wedge that it describes.
    this.#popup.dataset.side = from + to < 2 * Math.PI ? "left" : "right";
    this.#popup.dataset.half = Math.cos((from + to) / 2) > 0 ? "upper" : "lower";
    this.#popup.replaceChildren(
      html("strong", {}, capital(pole.name), html("span", {}, this.#amount(wedge))),
      html("p", {}, pole.description),
      html("p", {}, `${CATEGORIES[pole.category].label}. Opposite: ${opposite.name}.`),
      html("p", { class: "note" }, validity(trait)),
    );
  }
}

const shortened = (name) => (name.length > LABEL_LETTERS ? `${name.slice(0, 11)}…` : name);
const inset = ({ from, to }) => ({ from: from + 0.012, to: to - 0.012 });

function sector({ category, from, to }) {
  const [x, y] = point((RING[0] + RING[1]) / 2, (from + to) / 2);
  return svg(
    "g",
    { class: `sector ${category}`, "aria-hidden": true },
    svg("path", { d: arc(...RING, { from, to }) }),
    svg("text", { x, y }, CATEGORIES[category].mark),
  );
}
