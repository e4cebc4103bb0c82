// The large card, and the label that is being made for it.

import { byId, html, say } from "../static/dom.js";
import { TITLES, spoken } from "./labels.js";

// The rows lie on the keyboard as they do on the page. A row's fourth key starts a new word.
const KEYS = { number: "123", color: "qwer", fill: "asdf", shape: "zxcv" };

const rows = Object.keys(TITLES).map(makeRow);
byId("rows").append(...rows.map((row) => row.element));
let chosen = {};

export function showCard(card, lesson) {
  chosen = { ...card.label };
  say(byId("question"), question(card));
  say(byId("file"), card.file);
  byId("crop").src = `crops/${card.id}`;
  for (const { name, buttons, field } of rows) {
    buttons.forEach((button, place) => {
      button.value = button.firstChild.textContent = lesson.words[name][place];
      button.classList.toggle("stand-in", lesson.named_words[name]?.includes(button.value) === false);
    });
    if (field) Object.assign(field, { value: "", maxLength: lesson.longest_word });
  }
  byId("stand-ins").hidden = !byId("rows").querySelector(".stand-in");
  showDraft();
}

/** A typed word comes before its row's buttons. */
export const draft = () => Object.fromEntries(rows.map(({ name, field }) => [name, field?.value.trim() || chosen[name]]));

function question(card) {
  if (!card.label) return "You said that this is not a card";
  if (card.disputed) return "This label does not fit. Is it right?";
  if (card.named) return "You named this card";
  return card.doubtful ? "What is this card?" : "Is this right?";
}

function showDraft() {
  const label = draft();
  for (const { name, buttons } of rows) {
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === label[name]);
  }
  say(byId("draft"), `It is ${spoken(label)}`);
}

function makeRow(name) {
  const keys = [...KEYS[name]];
  const cap = (key) => html("kbd", { "aria-hidden": true }, key.toUpperCase());
  const keyed = (key) => ({ "data-key": key, "aria-keyshortcuts": key });
  const buttons = keys.slice(0, 3).map((key) => html("button", keyed(key), html("span", {}), cap(key)));
  const field = keys[3] && wordField(name, keyed(keys[3]));
  for (const button of buttons) {
    button.addEventListener("click", () => {
      chosen[name] = button.value;
      if (field) field.value = "";
      showDraft();
    });
  }
  const title = html("span", { class: "title quiet", "aria-hidden": true }, TITLES[name]);
  const element = html("div", { class: "row", role: "group", "aria-label": TITLES[name] }, title, ...buttons);
  if (field) element.append(html("label", {}, field, cap(keys[3])));
  return { name, element, buttons, field };
}

function wordField(name, attributes) {
  const field = html("input", {
    ...attributes,
    "aria-label": `New word for the ${TITLES[name].toLowerCase()}`,
    placeholder: "other…",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: false,
    enterkeyhint: "done",
  });
  field.addEventListener("input", showDraft);
  return field;
}
