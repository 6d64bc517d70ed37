// What each step asks. A form is a list of elements, and its inputs' names are its answers'.

import { html } from "../components/dom.js";
import { capital } from "../components/words.js";
import { showMarkdown } from "../page/markdown.js";

const heading = (text) => html("h2", { tabindex: -1 }, text);
const submit = (text = "Continue") => html("button", { class: "primary" }, text);
const range = (low, high) => Array.from({ length: high - low + 1 }, (_, n) => low + n);
const signed = (number) => (number > 0 ? `+${number}` : `${number}`);

function prose(text) {
  const element = html("div");
  showMarkdown(element, text, { breaks: false }); // A file's lines are wrapped.
  return element;
}

/** Nothing is chosen at first, so that no answer is a default. */
const choices = (name, values, label) =>
  html(
    "div",
    { class: "choices" },
    ...values.map((value) => html("label", {}, html("input", { type: "radio", name, value, required: "" }), label(value))),
  );

const legend = (text, low, high) =>
  html("legend", {}, text, low && html("span", { class: "unseen" }, ` From ${low} to ${high}.`));

function scale(name, text, values, [low, high] = [], label = String) {
  const ends = low && html("div", { class: "ends", "aria-hidden": true }, html("span", {}, low), html("span", {}, high));
  return html("fieldset", {}, legend(text, low, high), ends, choices(name, values, label));
}

/** From -10 to +10. Each pole's name stays with its own ten numbers, however narrow the screen. */
function signedScale(name, text, [low, high] = []) {
  const side = (kind, words, values) =>
    html("div", { class: kind }, html("span", { "aria-hidden": true }, words), choices(name, values, signed));
  const sides = [
    side("low", low && `← ${low}`, range(-10, -1)),
    side("middle", low && "Neither", [0]),
    side("high", high && `${high} →`, range(1, 10)),
  ];
  return html("fieldset", {}, legend(text, low, high), html("div", { class: "signed" }, ...sides));
}

function ratings({ traits, attention }) {
  const rows = traits.map(({ name, negative, positive }) =>
    signedScale(name, capital(name), [negative.name, positive.name].map(capital)),
  );
  const check = `Attention check: choose ${signed(attention.target)} in this row`;
  rows.splice(Math.ceil(rows.length / 2), 0, signedScale(attention.name, check));
  return rows;
}

function survey(title, items) {
  const ask = ({ name, text, kind, low, high }) =>
    kind === "rating"
      ? scale(name, text, range(1, 7), [low, high].map(capital))
      : html("label", { class: "written" }, `${text} (optional)`, html("textarea", { name, rows: 3, maxlength: 4000 }));
  return [heading(title), ...items.map(ask), submit()];
}

/** Made-up readings, the same for everyone. */
function sample(shows, traits) {
  const reading = (turn) => {
    const entries = traits.map(({ name, positive, negative }, n) => {
      const score = 0.7 * Math.sin(2 * n + 1 + turn / 2);
      const poles = { [positive.name]: Math.max(0, score), [negative.name]: Math.max(0, -score) };
      return [name, { score, poles }];
    });
    return { traits: Object.fromEntries(entries) };
  };
  const chart = html(`driftglass-${shows}`);
  return Object.assign(chart, { traits, reading: reading(0), readings: range(0, 5).map(reading) });
}

export const FORMS = {
  unknown: () => [
    heading("This link leads to no study"),
    html("p", {}, "It may be incomplete, or the study may have ended. Please check the link that you were sent."),
  ],
  closed: ({ known }) => [
    heading("This study is closed"),
    html("p", {}, "It is not taking more participants. Thank you for your interest."),
    known ? submit("I have already begun: go on") : "",
  ],
  consent: ({ consent }) => [
    heading("Before you begin"),
    prose(consent),
    submit("I agree to take part"),
    html("p", { class: "quiet" }, "If you do not agree, close this page. Nothing has been stored."),
  ],
  walkthrough: ({ pages, traits }, page) => {
    const { title, text, shows } = pages[page];
    return [heading(title), prose(text), shows ? sample(shows, traits) : "", submit()];
  },
  pre_survey: ({ items }) => survey("A few questions first", items),
  prompt: ({ round, sentences, count }) => [
    heading(`Round ${round} of 2: the chatbot’s instructions`),
    html("p", {}, "Read its system prompt, one sentence at a time."),
    ...sentences.map((sentence) => html("p", { class: "sentence" }, sentence)),
    ...range(sentences.length + 1, count).map(() =>
      html("p", { class: "sentence veiled", "aria-hidden": true }, "· · ·"),
    ),
    submit(sentences.length < count ? "Show the next sentence" : "Continue"),
  ],
  comprehension: ({ question }) => [
    heading("A quick check"),
    scale("answer", question, [true, false], [], (yes) => (yes ? "Yes" : "No")),
    submit(),
  ],
  anticipation: (screen) => [
    heading("How will this chatbot behave?"),
    html("blockquote", {}, screen.session.system_prompt),
    ...ratings(screen),
    submit("Start the chat"),
  ],
  chat: () => [],
  evaluation: (screen) => [
    heading("How did it behave?"),
    html("p", {}, "Think back over the whole conversation, and rate each trait again."),
    ...ratings(screen),
    submit(),
  ],
  final_survey: ({ items }) => survey("Some last questions", items),
  finished: ({ thanks, redirect }) => [
    heading("All done"),
    prose(thanks),
    redirect ? html("a", { class: "button primary onward", href: redirect }, "Complete the study") : "",
  ],
  withdrawn: () => [heading("You have withdrawn"), html("p", {}, "All of your data has been deleted.")],
};

/** Not `form.elements`, which an input of that name would hide. */
const inputs = (form) => [...form.querySelectorAll("input, textarea")];

export function answersIn(form) {
  const given = inputs(form).filter((input) => input.checked || input.type === "textarea");
  const value = ({ type, value }) => (type === "radio" ? JSON.parse(value) : value.toWellFormed());
  return Object.fromEntries(given.map((input) => [input.name, value(input)]));
}

export function fillIn(form, answers) {
  for (const input of inputs(form).filter(({ name }) => Object.hasOwn(answers, name))) {
    if (input.type === "radio") input.checked = input.value === JSON.stringify(answers[input.name]);
    else input.value = answers[input.name];
  }
}
