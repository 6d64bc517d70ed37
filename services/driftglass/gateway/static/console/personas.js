// Personas side by side: how often their conversations are flagged, and how that changes.

import { html, svg } from "../components/dom.js";
import { percent } from "../components/words.js";
import { calls } from "./calls.js";
import { KINDS, NO_PERSONA, counted } from "./words.js";

const DAY_MS = 86400000;
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 288, 8, 88];

const $ = (id) => document.getElementById(id);
const interval = ({ value, low, high }) => `${percent(value)} (${Math.round(100 * low)}–${percent(high)})`;
const dayName = (time) => new Date(time).toLocaleDateString([], { month: "short", day: "numeric", timeZone: "UTC" });

export async function loadPersonas({ kind = "any", days = "14" }) {
  const { personas } = await calls.personas(days, days > 60 ? "week" : "day");
  return () => {
    Object.assign($("span").elements.kind, { value: kind });
    Object.assign($("span").elements.days, { value: days });
    const periods = personas.flatMap((persona) => persona.periods);
    const today = Math.floor(Date.now() / DAY_MS) * DAY_MS;
    const frame = {
      kind,
      first: Math.min(today - (days - 1) * DAY_MS, ...periods.map(({ start }) => Date.parse(start))),
      last: today,
      top: Math.ceil(10 * Math.max(0.1, ...periods.map(({ rates }) => rates[kind].high))) / 10,
    };
    const none = html("p", {}, "No conversation has begun in this time.");
    $("cards").replaceChildren(...(personas.length ? personas.map((one) => card(one, frame)) : [none]));
    if (!$("span").contains(document.activeElement)) $("comparison-title").focus();
  };
}

function card({ persona, total, periods }, frame) {
  const row = ([kind, name]) =>
    html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, bar(total.rates[kind])), html("td", {}, interval(total.rates[kind])));
  return html(
    "article",
    {},
    html("h3", {}, persona ? html("a", { href: `#inbox?${new URLSearchParams({ persona })}` }, persona) : NO_PERSONA),
    html("p", { class: "quiet hint" }, counted(total.sessions, "conversation")),
    html("table", {}, ...Object.entries(KINDS).map(row)),
    overTime(periods, frame),
  );
}

function bar({ value, low, high }) {
  return svg(
    "svg",
    { viewBox: "-4 0 108 10", "aria-hidden": true },
    svg("path", { class: "rule", d: "M0 5H100" }),
    svg("path", { class: "interval", d: `M${100 * low} 5H${100 * high}` }),
    svg("circle", { cx: 100 * value, cy: 5, r: 3.5 }),
  );
}

/** Every persona's chart has the same axes. */
function overTime(periods, { kind, first, last, top }) {
  const x = (start) => LEFT + ((RIGHT - LEFT) * (Date.parse(start) - first)) / Math.max(DAY_MS, last - first);
  const y = (share) => BOTTOM - ((BOTTOM - TOP) * share) / top;
  const words = ({ start, sessions, rates }) => `${dayName(start)}: ${interval(rates[kind])} of ${sessions}`;
  const point = (period) => {
    const [at, { value, low, high }] = [x(period.start), period.rates[kind]];
    const whisker = svg("path", { class: "interval", d: `M${at} ${y(low)}V${y(high)}` });
    return svg("g", {}, svg("title", {}, words(period)), whisker, svg("circle", { cx: at, cy: y(value), r: 3 }));
  };
  return svg(
    "svg",
    { viewBox: "0 0 300 108", role: "img", "aria-label": `${KINDS[kind]} over time. ${periods.map(words).join(". ")}` },
    svg("path", { class: "rule", d: `M${LEFT - 6} ${TOP}H${RIGHT + 6}M${LEFT - 6} ${BOTTOM}H${RIGHT + 6}` }),
    ...[0, top].map((share) => svg("text", { x: LEFT - 10, y: y(share) + 4, "text-anchor": "end" }, percent(share))),
    svg("text", { x: LEFT - 6, y: 104 }, dayName(first)),
    svg("text", { x: RIGHT + 6, y: 104, "text-anchor": "end" }, dayName(last)),
    svg("polyline", { points: periods.map(({ start, rates }) => [x(start), y(rates[kind].value)]).join(" ") }),
    ...periods.map(point),
  );
}
