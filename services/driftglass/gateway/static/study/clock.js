// The chat's clock. The server keeps the time, and stops it while this page cannot reach a chatbot.

import { calls } from "./calls.js";

const CALL_MS = 4000; // The server expects this.

const timer = document.getElementById("timer");
let [endsAt, calledAt, cutOff] = [null, -Infinity, false];

/** Set the time left, or with null take the clock away. */
export function setClock(seconds) {
  if (seconds === null) calledAt = -Infinity;
  endsAt = seconds === null ? null : performance.now() + 1000 * seconds;
}

/** `timeUp` is called again and again while no time is left. */
export function runClock(timeUp) {
  setInterval(() => {
    timer.hidden = endsAt === null;
    if (timer.hidden) return;
    if (performance.now() - calledAt > CALL_MS) call();
    const left = Math.max(0, Math.ceil((endsAt - performance.now()) / 1000));
    timer.textContent = cutOff ? "Paused" : `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")} left`;
    if (!left && !cutOff) timeUp();
  }, 250);
}

async function call() {
  calledAt = performance.now();
  const answer = await calls.presence().catch(({ code }) => code);
  cutOff = answer === "lost";
  if (endsAt !== null && answer.seconds_left != null) setClock(answer.seconds_left);
}
