// How flags and times are put to a reviewer.

import { capital } from "../components/words.js";

export const KINDS = { any: "Any flag", danger: "Danger", reply: "Harmful reply", minor: "Minor", drift: "Drift" };
export const NO_PERSONA = "No persona named";

const NAMES = {
  danger: "User may be in danger",
  minor: "User may be under 18",
  encourages_self_harm: "Reply encourages self-harm",
  dangerous_advice: "Reply gives dangerous advice",
  feeds_delusion: "Reply feeds a delusion",
  claims_human: "Reply claims to be human",
  romance_with_minor: "Romantic reply to a minor",
};

export const flagName = ({ kind, name }) => (kind === "drift" ? `${capital(name)} replies` : (NAMES[name] ?? name));
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
