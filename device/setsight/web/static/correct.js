// The dialog in which someone says what a card is.

import { ask } from "./api.js";
import { byId, html, openForm } from "./dom.js";
import { face } from "./faces.js";
import { on, state } from "./state.js";
import { TITLES } from "./words.js";

/** @typedef {Record<string, (string | number)[]>} Vocabulary */

/** @type {Vocabulary} */
const STANDARD = {
  number: [1, 2, 3],
  color: ["red", "green", "purple"],
  fill: ["solid", "striped", "open"],
  shape: ["diamond", "oval", "squiggle"],
};
const [dialog, form] = [byId("correct"), byId("correct-form")];

/** @returns {Vocabulary} */
const ownWords = () => ({ ...STANDARD, ...state.table?.match.words });

/** `done` is called once it is corrected. @param {Server.Thing} thing @param {string} path */
export function correct(thing, path, done = () => {}) {
  /** @type {Record<string, unknown>} */
  const read = { ...thing.card };
  const rows = Object.entries(STANDARD).map(([name, values]) => {
    const choices = values.map((value, place) => {
      const radio = html("input", { type: "radio", name, value: place, required: "" });
      radio.checked = read[name] === value;
      return html("label", {}, radio, html("span", {}, `${ownWords()[name][place]}`));
    });
    return html("div", { role: "radiogroup", "aria-label": TITLES[name] }, ...choices);
  });
  byId("correct-choices").replaceChildren(...rows);
  preview();
  openForm(dialog, () => ask(path, { method: "PUT", json: { card: chosen(STANDARD) } }).then(done));
}

/** The card as it is now chosen, in the standard's words or the deck's. @param {Vocabulary} vocabulary */
function chosen(vocabulary) {
  const words = [...new FormData(form)].map(([name, place]) => [name, vocabulary[name][Number(place)]]);
  return /** @type {Server.OwnWords} */ (Object.fromEntries(words));
}

function preview() {
  const words = chosen(ownWords());
  const drawable = Object.entries(words).every(([name, word]) => STANDARD[name].includes(word));
  const whole = Object.keys(STANDARD).every((name) => name in words);
  byId("correct-face").replaceChildren(face(whole ? { words, look: drawable ? words : null } : {}));
}

form.addEventListener("change", preview);
// After a restart, the same id may be another card's.
on("connected", () => dialog.close());
