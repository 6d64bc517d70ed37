// The flagged conversations, gravest and then newest first.

import { html } from "../components/dom.js";
import { percent } from "../components/words.js";
import { calls } from "./calls.js";
import { NO_PERSONA, counted, flagName, when } from "./words.js";

const SHOWN_FLAGS = 4;

const $ = (id) => document.getElementById(id);
let [filters, cursor, opened] = [{}, null, null];

export async function loadInbox(given) {
  const wanted = { state: "open", ...given };
  const page = await calls.inbox(wanted);
  return () => {
    filters = wanted;
    for (const input of $("filters").elements) input.value = filters[input.name] ?? "";
    $("rows").replaceChildren();
    add(page);
    const narrowed = filters.kind || filters.persona || filters.user;
    $("empty").hidden = page.sessions.length > 0;
    $("empty").firstElementChild.textContent = `No ${filters.state} flags${narrowed ? " match these filters" : ""}`;
    if ($("filters").contains(document.activeElement)) return;
    (links().find((link) => link.dataset.id === opened) ?? links()[0] ?? $("inbox-title")).focus();
  };
}

export async function showMore() {
  const count = links().length;
  add(await calls.inbox(filters, cursor));
  links()[count]?.focus();
}

export function moveInInbox(step) {
  links()[Math.max(0, links().indexOf(document.activeElement) + step)]?.focus();
}

const links = () => [...$("rows").querySelectorAll("a")];

function add({ sessions, next }) {
  $("rows").append(...sessions.map(row));
  $("more").hidden = !(cursor = next);
}

function row({ id, flags, metadata, user, turn_count, textless, worst }) {
  const own = flags.filter(({ state }) => state === filters.state);
  const first = own.find(({ kind }) => kind === filters.kind) ?? own[0] ?? flags[0];
  const badge = (flag) => html("span", { class: `badge ${flag.kind}` }, `${flagName(flag)}, turn ${flag.turn}`);
  const rest = own.length > SHOWN_FLAGS && html("span", { class: "quiet" }, `and ${own.length - SHOWN_FLAGS} more`);
  const [pole, level] = Object.entries(worst).sort((a, b) => b[1] - a[1])[0] ?? [];
  const facts = [user, textless ? "no text kept" : counted(turn_count, "turn"), level >= 0.5 && `at worst ${percent(level)} ${pole}`];
  const latest = Math.max(...own.map((flag) => Date.parse(flag.raised_at)), Date.parse(first.raised_at));
  const link = html(
    "a",
    { href: `#session?${new URLSearchParams({ id, flag: first.id })}`, "data-id": id, click: () => (opened = id) },
    html("span", { class: "badges" }, ...own.slice(0, SHOWN_FLAGS).map(badge), rest),
    html("span", {}, html("b", {}, metadata.persona ?? NO_PERSONA), html("span", { class: "quiet" }, facts.filter(Boolean).join(", "))),
    html("time", { class: "quiet" }, when(latest)),
  );
  return html("li", {}, link);
}
