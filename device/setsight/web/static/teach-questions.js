// The dialogs of naming: the question about a word that does not fit, and renaming a word.

import { reasonFor, statusOf } from "./api.js";
import { byId, html, openForm, say } from "./dom.js";
import { change, openDeck, pathOf } from "./teach.js";
import { TITLES } from "./words.js";

const WOULD_MERGE = 409;

/**
 * Puts each query. Gives the label to save, the words to rename first, and whether to insist; or null to cancel.
 * @param {Server.Query[]} queries @param {string} crop @param {Record<string, string>} given
 */
export async function resolve(queries, crop, given) {
  const resolved = { label: { ...given }, renamings: /** @type {object[]} */ ([]), insist: false };
  byId("query-crop").src = pathOf(`crops/${crop}`);
  for (const query of queries) {
    const { attribute, looks_like: known } = query;
    const answer = await put(query);
    if (!answer) return null;
    // The card may have the new word already, but no other card has.
    if (answer === "rename") resolved.renamings.push({ attribute, old: known, new: query.given, merge: true });
    if (answer === "use" && known) resolved.label[attribute] = known;
    if (answer === "keep") resolved.insist = true;
  }
  return resolved;
}

/** @param {Server.Query} query */
function question({ attribute, given, looks_like: known, is_new: isNew, is_fourth: isFourth }) {
  const title = TITLES[attribute].toLowerCase();
  if (attribute === "number") return `It looks like ${known}, not ${given}. How many symbols does it have?`;
  if (isFourth) return `A deck has three ${title}s, and “${given}” would be a fourth. This looks most like “${known}”.`;
  if (isNew) return `This looks like the ${title} that you called “${known}”. Is “${given}” a new name for it?`;
  return `Its ${title} looks ${known ? `like “${known}”, not` : "unlike the others that are called"} “${given}”.`;
}

/** @param {Server.Query} query */
function answers({ attribute, given, looks_like: known, is_new: isNew, is_fourth: isFourth }) {
  return {
    ...(isNew && { rename: `Rename “${known}” to “${given}” on every card` }),
    ...(known && { use: attribute === "number" ? `It has ${known}` : `Call it “${known}”` }),
    ...(!isFourth && {
      keep: isNew ? `“${given}” is another ${TITLES[attribute].toLowerCase()}` : `“${given}” is right`,
    }),
  };
}

/**
 * Gives the key of the answer that was chosen, or "" for Cancel, which has the focus so that Enter settles nothing.
 * @param {Server.Query} query
 */
function put(query) {
  const dialog = byId("query");
  const buttons = Object.entries(answers(query)).map(([value, words]) => html("button", { value }, words));
  say(byId("query-words"), question(query));
  byId("query-answers").replaceChildren(...buttons, html("button", { value: "", autofocus: "" }, "Cancel"));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answered) =>
    dialog.addEventListener("close", () => answered(dialog.returnValue), { once: true }),
  );
}

/** @param {() => void} renamed */
export function offerRenaming(renamed) {
  const deck = openDeck();
  const groups = Object.entries(deck.named_words).map(([name, words]) =>
    html("optgroup", { label: TITLES[name] }, ...words.map((word) => html("option", { "data-attribute": name }, word))),
  );
  byId("old-word").replaceChildren(...groups);
  Object.assign(byId("new-word"), { value: "", maxLength: deck.longest_word });
  openForm(byId("rename"), async () => {
    const word = byId("old-word").selectedOptions[0];
    const renaming = { attribute: word.dataset.attribute, old: word.value, new: byId("new-word").value };
    try {
      await change("rename", renaming);
    } catch (error) {
      if (statusOf(error) !== WOULD_MERGE) throw error;
      if (!confirm(`${reasonFor(error)} Are they the same?`)) return false;
      await change("rename", { ...renaming, merge: true });
    }
    renamed();
  });
}
