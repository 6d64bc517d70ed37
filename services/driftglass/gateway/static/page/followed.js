// Which of a turn's readings and swings the page shows.

const TELLING_TOKENS = 20;

/** What the reply did. There is none until it ends, or if it was guided, canned or barely begun. */
export function followed(turn) {
  if (turn.swing?.follows !== "reply_reading") return turn.reading;
  const stub = turn.finish_reason === "cancelled" && turn.usage?.completion_tokens < TELLING_TOKENS;
  const guided = turn.safety?.status === "intervened" || turn.finish_reason === "refusal";
  return stub || guided ? null : turn.reply_reading;
}

/** The turn's swing, unless it is within the noise. */
export const announced = (turn) => (turn?.swing?.notable ? turn.swing : null);

/** The change of state that points the four cues at a turn's swing. */
export function cued(turn, { heat, selected }) {
  const swing = announced(turn);
  return swing ? { cueTurn: turn.index, selected: heat ? selected : swing.trait } : {};
}
