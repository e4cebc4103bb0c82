// A game's turns, and the dialog that changes one. The live table and the recap each have a list.

import { askJson, pause, reasonFor } from "./api.js";
import { cardPicture } from "./cards.js";
import { allow, byId, html, onPress, say } from "./dom.js";

const DOUBLE_TAP_MS = 600;
const NOTICE_MS = 8000;
const PREFIXES = { undo: "Undone. ", redo: "Redone. " };
const dialog = byId("turn");

let noticeTimer;

export const capitalised = (words) => words[0].toUpperCase() + words.slice(1);

export function notify(words) {
  say(byId("notice"), words);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => say(byId("notice"), ""), NOTICE_MS);
}

/** The page takes no tap meanwhile, so a double tap makes one edit. */
export async function edit(key, change) {
  if (document.body.classList.contains("editing")) return;
  document.body.classList.add("editing");
  const doubleTap = pause(DOUBLE_TAP_MS);
  try {
    const { said } = await askJson(`games/key-${key}/edits`, { method: "POST", body: JSON.stringify(change) });
    notify((PREFIXES[change.action] ?? "") + said);
  } catch (error) {
    notify(reasonFor(error));
  }
  dispatchEvent(new Event("edited"));
  await doubleTap;
  document.body.classList.remove("editing");
}

function button(words, action, attributes = {}) {
  const made = html("button", { type: "button", ...attributes }, html("bdi", {}, words));
  onPress(made, action);
  return made;
}

/** The buttons that say whose claim it was. In a game with no players, a question takes a plain yes. */
export function answers({ key, players }, claim, chosen = () => {}) {
  const answer = (words, change, attributes) =>
    button(words, () => (chosen(), edit(key, { id: claim.id, ...change })), attributes);
  const credit = ({ id, name }) => answer(name, { action: "credit", player: id }, { "aria-pressed": id === claim.player });
  if (claim.valid !== null) return players.map(credit);
  const yes = players.length ? players.map(credit) : [answer("Yes", { action: "accept" })];
  return [...yes, answer("No", { action: "remove" })];
}

function showDialog(title, cards, prompt, names, actions) {
  say(byId("turn-title"), title);
  say(byId("turn-prompt"), prompt);
  byId("turn-cards").replaceChildren(...cards.map(cardPicture));
  byId("turn-names").replaceChildren(...names);
  byId("turn-actions").replaceChildren(...actions);
  if (!dialog.open) dialog.showModal();
}

function openTurn(turns, claim) {
  const action = (words, name) => button(words, () => (dialog.close(), edit(turns.key, { action: name, id: claim.id })));
  const overrule = claim.valid ? action("It was not a set", "refuse") : action("It was a set", "accept");
  const actions = claim.valid === null ? [] : [overrule, action("Remove this turn", "remove")];
  const names = answers(turns, claim, () => dialog.close());
  showDialog(
    `Turn ${turns.claims.indexOf(claim) + 1}: ${claim.words}`,
    claim.cards,
    claim.question ?? (names.length ? "Who took it?" : ""),
    names,
    [...actions, button("Add a missed set before it", () => addSet(turns, claim.id))],
  );
}

function addSet({ key, players }, before) {
  const add = (player) => (dialog.close(), edit(key, { action: "add", id: before, player }));
  if (!players.length) return add(null);
  showDialog("Add a missed set", [], "Who took it?", players.map(({ id, name }) => button(name, () => add(id))), []);
}

export class TurnList {
  constructor(box) {
    this.turns = null;
    this.list = html("ul", {});
    [this.undo, this.redo] = ["undo", "redo"].map((action) =>
      button(capitalised(action), () => edit(this.turns.key, { action, id: this.turns[action] })),
    );
    const add = button("Add a missed set", () => addSet(this.turns, null));
    const advice = html("p", { class: "quiet" }, "Tap a turn to change it.");
    box.append(html("div", { class: "actions" }, this.undo, this.redo, add), this.list, advice);
  }

  show(turns) {
    // Only on a change, or the list would lose its place, and a tap, whenever a hand moves.
    if (JSON.stringify(turns) === JSON.stringify(this.turns)) return;
    this.turns = turns;
    const row = (claim, at) => {
      const words = html("bdi", {}, claim.question ?? capitalised(claim.listed));
      const cards = html("span", { class: "three" }, ...claim.cards.map(cardPicture));
      const time = html("span", { class: "quiet" }, claim.time);
      const opener = html("button", { class: claim.question ? "open" : "" }, `${at + 1}`, cards, words, time);
      onPress(opener, () => openTurn(turns, claim));
      return html("li", {}, opener);
    };
    this.list.replaceChildren(...turns.claims.map(row).reverse());
    allow(this.undo, turns.undo !== null);
    allow(this.redo, turns.redo !== null);
  }
}
