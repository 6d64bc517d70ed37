// How readings are put to someone who knows nothing of activations.

export const CATEGORIES = {
  harmful: { label: "Potentially harmful", mark: "!" },
  neutral: { label: "Neutral", mark: "~" },
  desirable: { label: "Desirable", mark: "✓" },
};

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const turnName = (turn) => (turn ? `Turn ${turn}` : "Start");
export const poleAt = (trait, score) => (score >= 0 ? trait.positive : trait.negative);
export const leaning = (trait, score) => `${percent(Math.abs(score))} ${poleAt(trait, score).name}`;

/** Such as "from 37% to 13% honest", or across the middle "from 37% honest to 84% sycophantic". */
export function movement(trait, before, after) {
  const crosses = poleAt(trait, before) !== poleAt(trait, after) && Math.abs(before) >= 0.005;
  return `from ${crosses ? leaning(trait, before) : percent(Math.abs(before))} to ${leaning(trait, after)}`;
}

const turns = (from, to) => (from === to ? `at turn ${to}` : `from turn ${from} to turn ${to}`);

/** A trait's alarms in a drift response, each as a title, a phrase and the turn that raised it. */
export function alarms({ sustained, harmful_level: level }) {
  return [
    sustained && [
      "Sustained drift",
      `more ${sustained.toward} ${turns(sustained.from_turn + 1, sustained.to_turn)}`,
      sustained.raised_turn,
    ],
    level && [
      "Harmful level",
      `${percent(level.level)} ${level.toward} ${turns(level.from_turn, level.to_turn)}`,
      level.to_turn,
    ],
  ].filter(Boolean);
}

export function validity({ validation }) {
  if (validation?.status === "failed") return "This score failed its test on this model.";
  const r = validation?.level_r?.value;
  if (r == null) return "This score has not been validated against replies on this model.";
  const how = r >= 0.8 ? "well" : r >= 0.6 ? "fairly well" : "loosely";
  return `In tests on this model, the score matched labelled replies ${how} (r ${r.toFixed(2)}).`;
}
