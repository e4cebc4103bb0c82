// Which card is shown, and what each action asks of the server.

import { Refusal, askJson } from "/static/api.js";
import { allow, byId, onPress, say } from "/static/dom.js";
import { draft, showCard } from "./editor.js";
import { markCurrent, showGrid } from "./grid.js";
import { startKeys } from "./keys.js";
import { TITLES } from "./labels.js";
import { showProgress } from "./progress.js";
import { offerRenaming, startRenaming } from "./renaming.js";

const PATIENCE_SECONDS = 60;
const NO_ANSWER = "setsight does not answer. Look at the terminal: your earlier labels are saved.";

const skipped = new Set();
const changed = []; // The card that was shown at each change, for undo to go back to.
let lesson;
let current;
let busy = false;

/** The server's answer, or nothing if it failed or another request is on its way. */
async function request(path, body, errorPlace = "error") {
  if (busy) return;
  byId("review").ariaBusy = busy = true;
  complain(null);
  try {
    const sent = body && { method: "POST", body: JSON.stringify(body) };
    return await askJson(path, { ...sent, seconds: PATIENCE_SECONDS });
  } catch (error) {
    complain(error instanceof Refusal ? error.message : NO_ANSWER, errorPlace);
  } finally {
    byId("review").ariaBusy = busy = false;
  }
}

function complain(message, place = "error") {
  for (const element of document.querySelectorAll(".error")) element.hidden = true;
  if (!message) return;
  say(byId(place), message);
  byId(place).hidden = false;
  byId(place).scrollIntoView({ block: "nearest" });
}

function adopt(answer, id) {
  lesson = answer;
  showGrid(lesson.cards, choose);
  showProgress(lesson);
  allow(byId("undo"), lesson.can_undo);
  allow(byId("rename"), lesson.named_words.color.length > 0);
  choose(id);
}

/** Shows that card, or else the most doubtful. */
function choose(id) {
  current = lesson.cards.find((card) => card.id === id) ?? nextCard();
  complain(null);
  showCard(current, lesson);
  markCurrent(current.id);
  byId("editor").focus({ preventScroll: true });
  byId("editor").scrollIntoView({ block: "nearest" });
}

function nextCard() {
  const unnamed = lesson.cards.filter((card) => !card.named);
  const waiting = unnamed.length ? unnamed : lesson.cards;
  if (waiting.every((card) => skipped.has(card.id))) skipped.clear();
  return waiting.find((card) => !skipped.has(card.id));
}

async function name(label) {
  const { id } = current;
  const answer = await request("name", { id, label });
  if (!answer) return;
  changed.push(id);
  adopt(answer);
}

function confirmDraft() {
  const label = draft();
  const missing = Object.keys(TITLES).find((attribute) => !label[attribute]);
  return missing ? complain(`Choose its ${TITLES[missing].toLowerCase()} first.`) : name(label);
}

function skip() {
  skipped.add(current.id);
  choose();
}

async function undo() {
  const answer = await request("undo", {});
  if (answer) adopt(answer, changed.pop());
}

async function rename(words) {
  const answer = await request("rename", words, "rename-error");
  if (!answer) return false;
  changed.push(current.id);
  adopt(answer, current.id);
  return true;
}

async function train() {
  if (!(await request("train", {}, "train-error"))) return;
  byId("review").hidden = true;
  byId("finished").hidden = false;
  byId("finished").focus();
}

const first = await request("lesson", undefined, "load-error");
if (first) {
  byId("review").hidden = false;
  adopt(first);
  onPress(byId("confirm"), confirmDraft);
  onPress(byId("reject"), () => name(null));
  onPress(byId("skip"), skip);
  onPress(byId("undo"), undo);
  onPress(byId("rename"), () => offerRenaming(lesson));
  onPress(byId("train"), train);
  startRenaming(rename);
  startKeys();
}
