// The dialog that mends a mistyped word.

import { byId, html } from "../static/dom.js";
import { TITLES } from "./labels.js";

const dialog = byId("renaming");

/** `rename` says whether it worked. */
export function startRenaming(rename) {
  byId("cancel").addEventListener("click", () => dialog.close());
  dialog.querySelector("form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const word = byId("old-word").selectedOptions[0];
    if (await rename({ attribute: word.dataset.attribute, old: word.value, new: byId("new-word").value })) dialog.close();
  });
}

export function offerRenaming(lesson) {
  const groups = Object.entries(lesson.named_words).map(([name, words]) => {
    const options = words.map((word) => html("option", { "data-attribute": name }, word));
    return html("optgroup", { label: TITLES[name] }, ...options);
  });
  byId("old-word").replaceChildren(...groups);
  Object.assign(byId("new-word"), { value: "", maxLength: lesson.longest_word });
  byId("rename-error").hidden = true;
  dialog.showModal();
}
