// Requests to the server, and where their failures are shown.

import { Refusal, askJson } from "../static/api.js";
import { say } from "../static/dom.js";

const PATIENCE_SECONDS = 60;
const NO_ANSWER = "setsight does not answer. Look at the terminal: your photos and labels are saved.";
// Longer than the gap between the two presses of a double click.
const SETTLE_MS = 500;

let busy = false;
let settling;

export const get = (path) => askJson(path, { seconds: PATIENCE_SECONDS });

export const send = (path, body = {}, method = "POST") =>
  askJson(path, { method, body: JSON.stringify(body), seconds: PATIENCE_SECONDS });

export const causeOf = (error) => (error instanceof Refusal ? error.message : NO_ANSWER);

/** What `job` gives, or nothing if it failed or another is under way. `place` is the element that shows a failure. */
export async function attempt(place, job) {
  if (busy) return;
  document.body.ariaBusy = busy = true;
  complain(null);
  try {
    return await job();
  } catch (error) {
    complain(causeOf(error), place);
  } finally {
    document.body.ariaBusy = busy = false;
  }
}

export function complain(message, place) {
  for (const element of document.querySelectorAll(".error")) element.hidden = true;
  if (!message) return;
  say(place, message);
  place.hidden = false;
  place.scrollIntoView({ block: "nearest" });
}

/** For a moment the page takes no click, since the second of a double click would land on something unseen. */
export function settle() {
  document.body.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
}
