// The questions that are put before a label is saved, or two words become one.

import { byId, html, say } from "../static/dom.js";
import { TITLES } from "./labels.js";
import { settle } from "./requests.js";

const dialog = byId("query");

/** Puts each query. Gives the label to save, the words to rename first, and whether to insist; or null to cancel. */
export async function resolve(queries, crop, given) {
  const resolved = { label: { ...given }, renamings: [], insist: false };
  for (const query of queries) {
    const { attribute, looks_like: known } = query;
    const answer = await put(question(query), answers(query), crop);
    if (!answer) return null;
    // The card may have the new word already, but no other card has.
    if (answer === "rename") resolved.renamings.push({ attribute, old: known, new: query.given, merge: true });
    if (answer === "use") resolved.label[attribute] = known;
    if (answer === "keep") resolved.insist = true;
  }
  return resolved;
}

export const askToMerge = (warning) => put(`${warning}. Are they the same?`, { merge: "Yes, make them one" });

function question({ attribute, given, looks_like: known, is_new: isNew, is_fourth: isFourth }) {
  const title = TITLES[attribute].toLowerCase();
  if (attribute === "number") return `It looks like ${known}, not ${given}. How many symbols does it have?`;
  if (isFourth) return `A deck has three ${title}s, and “${given}” would be a fourth. This looks most like “${known}”.`;
  if (isNew) return `This looks like the ${title} that you called “${known}”. Is “${given}” a new name for it?`;
  return `Its ${title} looks ${known ? `like “${known}”, not` : "unlike the others that are called"} “${given}”.`;
}

function answers({ attribute, given, looks_like: known, is_new: isNew, is_fourth: isFourth }) {
  const title = TITLES[attribute].toLowerCase();
  return {
    ...(isNew && { rename: `Rename “${known}” to “${given}” on every card` }),
    ...(known && { use: attribute === "number" ? `It has ${known}` : `Call it “${known}”` }),
    ...(!isFourth && { keep: isNew ? `“${given}” is another ${title}` : `“${given}” is right` }),
  };
}

/** Gives the key of the answer that was chosen, or "" for Cancel, which has the focus so that Enter settles nothing. */
function put(text, choices, crop) {
  say(byId("query-text"), text);
  byId("query-crop").hidden = !crop;
  if (crop) byId("query-crop").src = `crops/${crop}`;
  const buttons = Object.entries(choices).map(([value, words]) => html("button", { value }, words));
  byId("query-answers").replaceChildren(...buttons, html("button", { value: "", autofocus: "" }, "Cancel"));
  dialog.returnValue = "";
  dialog.showModal();
  settle();
  return new Promise((answered) => dialog.addEventListener("close", () => answered(dialog.returnValue), { once: true }));
}
