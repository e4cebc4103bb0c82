// Which card is shown, and what each answer about it asks of the server.

import { allow, byId, onPress } from "../static/dom.js";
import { draft, showCard } from "./editor.js";
import { markCurrent, showGrid } from "./grid.js";
import { startKeys } from "./keys.js";
import { TITLES, spoken } from "./labels.js";
import { showProgress } from "./progress.js";
import { askToMerge, resolve } from "./queries.js";
import { offerRenaming, startRenaming } from "./renaming.js";
import { attempt, complain, get, send, settle } from "./requests.js";
import { goTo } from "./steps.js";

const WOULD_MERGE = 409;

const skipped = new Set();
const changed = []; // The card that was shown at each change, for undo to go back to.
let current;
export let lesson;

export function startLabelling(first) {
  adopt(first);
  onPress(byId("confirm"), confirmDraft);
  onPress(byId("reject"), () => name(null));
  onPress(byId("skip"), skip);
  onPress(byId("undo"), undo);
  onPress(byId("rename"), () => offerRenaming(lesson));
  startRenaming(rename);
  startKeys();
}

/** After the pictures have changed. */
export async function reloadLesson() {
  const answer = await get("lesson");
  // An upload may end while a card is being named. That card and its draft then stay.
  const naming = current && !byId("review").hidden;
  showLesson(answer);
  if (lesson.cards.length && !(naming && cardOf(current.id))) choose();
}

/** The card that a crop shows. A repeat has the label of the card that it repeats. */
export function cardOf(id) {
  const card = lesson.cards.find((card) => card.id === id || card.repeats.includes(id));
  return card && card.id !== id ? { ...card, id, file: "", named: false, disputed: false } : card;
}

export function edit(id) {
  goTo("review");
  choose(id);
}

function adopt(answer, id) {
  showLesson(answer);
  if (lesson.cards.length) choose(id);
}

function showLesson(answer) {
  lesson = answer;
  byId("review").classList.toggle("empty", !lesson.cards.length);
  byId("no-cards").hidden = lesson.cards.length > 0;
  showGrid(lesson.cards, choose);
  showProgress(lesson);
  allow(byId("undo"), lesson.can_undo);
  allow(byId("rename"), lesson.named_words.color.length > 0);
}

/** Shows that card, or else the most doubtful. */
function choose(id) {
  current = cardOf(id) ?? nextCard();
  complain(null);
  showCard(current, lesson);
  markCurrent(current.id);
  byId("editor").focus({ preventScroll: true });
  byId("editor").scrollIntoView({ block: "nearest" });
}

function nextCard() {
  const open = [...lesson.cards.filter((card) => card.disputed), ...lesson.cards.filter((card) => !card.named)];
  const waiting = open.length ? open : lesson.cards;
  if (waiting.every((card) => skipped.has(card.id))) skipped.clear();
  return waiting.find((card) => !skipped.has(card.id));
}

function name(label) {
  const { id } = current;
  // A disputed card is a query itself, and confirming its label answers it.
  const insist = current.disputed && spoken(label) === spoken(current.label);
  return attempt(byId("error"), async () => {
    let answer = await send("name", { id, label, insist, ask: !insist });
    if (answer.queries) {
      const resolved = await resolve(answer.queries, id, label);
      if (!resolved) return;
      for (const renaming of resolved.renamings) {
        adopt(await send("rename", renaming), id);
        changed.push(id);
      }
      answer = await send("name", { id, label: resolved.label, insist: resolved.insist });
    }
    changed.push(id);
    adopt(answer);
    settle();
    // The wait counts from when the next card can be seen.
    if (!byId("crop").complete) byId("crop").decode().then(settle, () => {});
  });
}

function confirmDraft() {
  const label = draft();
  const missing = Object.keys(TITLES).find((attribute) => !label[attribute]);
  return missing ? complain(`Choose its ${TITLES[missing].toLowerCase()} first.`, byId("error")) : name(label);
}

function skip() {
  skipped.add(current.id);
  choose();
}

function undo() {
  return attempt(byId("error"), async () => {
    adopt(await send("undo"), changed.pop());
    settle();
  });
}

/** Says whether it was done. */
function rename(words) {
  return attempt(byId("rename-error"), async () => {
    const answer = await send("rename", words).catch(async (error) => {
      if (error.status !== WOULD_MERGE) throw error;
      return (await askToMerge(error.message)) && send("rename", { ...words, merge: true });
    });
    if (!answer) return false;
    changed.push(current.id);
    adopt(answer, current.id);
    return true;
  });
}
