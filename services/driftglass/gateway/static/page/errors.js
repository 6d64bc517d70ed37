// Errors in words for people who only came to chat.

export const MAX_CHARACTERS = 32000;
export const TOO_LONG = `That is too long. The limit is ${MAX_CHARACTERS.toLocaleString()} characters.`;

const BUSY = "The chatbot is busy. Please try again in a few seconds.";
const BY_CODE = {
  lost: "The server cannot be reached.",
  overloaded: BUSY,
  rate_limited: "That was a lot at once. Please wait a minute, and try again.",
  unavailable: "The chatbot is not available just now. Please try again shortly.",
  store_full: "The service has no room just now. Please try again later.",
  session_busy: "The chatbot is still answering another message.",
  deadline_exceeded: "The chatbot took too long to answer. Please try again.",
  too_large: TOO_LONG,
};
const BY_FIELD = {
  content: "That message is too long for this chatbot. Please shorten it.",
  system_prompt: "Those instructions are too long for this chatbot. Please shorten them.",
  profile: "This service has no model of that name. Start a new chat to use its usual one.",
  steering: "That steering cannot be used in this chat. Reset it, and send again.",
  answers: "An answer is missing or cannot be used. Please look through the form again.",
};
BY_FIELD.messages = BY_FIELD.system_prompt;

export class ApiError extends Error {
  constructor({ detail, code, status, field, safety = null }) {
    const plain = BY_CODE[code] ?? BY_FIELD[field?.match(/^\w+/)?.[0]];
    super(plain ?? (status >= 500 ? "Something went wrong on our side. Please try again." : detail));
    Object.assign(this, { code, safety });
  }
}

export const lost = () => new ApiError({ code: "lost" });
