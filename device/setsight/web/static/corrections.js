// The offer to learn from the cards that were corrected, on the live table and beside a photo.

import { askJson, tell } from "./api.js";
import { actions, all, allow, button, byId, html, problem, quiet, say } from "./dom.js";
import { changed, onTable, state } from "./state.js";
import { counted } from "./words.js";

const KEPT = "Only small pictures of the cards are kept, and never the whole picture.";
const LEARNING_SECONDS = 60;
const boxes = all(".corrections").map(fill);

onTable(({ decks }) => {
  if (state.about?.owner && decks && changed("corrections", decks)) refresh().catch(() => changed("corrections", null));
});

async function refresh() {
  const turn = ++state.correctionsAsked;
  /** @type {Server.Corrections} */
  const kept = await askJson("corrections", { seconds: LEARNING_SECONDS });
  if (turn !== state.correctionsAsked) return;
  byId("correct-kept").hidden = !kept.keeping;
  for (const show of boxes) show(kept);
}

/**
 * Gives the function that brings the box up to date.
 * @param {HTMLElement} box @returns {(kept: Server.Corrections) => void}
 */
function fill(box) {
  const [words, trouble] = [html("p", { role: "status" }), problem()];
  const refusal = html("p", { class: "problem", role: "alert" });
  /** @param {string} label @param {string} method @param {string} path */
  const action = (label, method, path) => {
    const made = button(label, async () => {
      allow(made, false);
      say(refusal, await tell(path, { method, seconds: LEARNING_SECONDS }));
      allow(made, true);
    });
    return made;
  };
  const learn = action("Learn from these corrections", "POST", "corrections/model");
  const back = action("Go back to the standard deck", "DELETE", "corrections/model");
  const forget = action("Forget the corrections", "DELETE", "corrections");
  learn.className = "primary";
  box.append(html("h2", {}, "Corrections"), words, quiet(KEPT), trouble, refusal, actions(learn, back, forget));

  return (kept) => {
    box.hidden = !kept.keeping || !(kept.count || kept.in_use || kept.trouble);
    [learn.hidden, back.hidden] = [!kept.can_learn, !kept.in_use];
    say(words, describe(kept));
    say(trouble, kept.trouble);
  };
}

/** @param {Server.Corrections} kept */
function describe({ count, can_learn, in_use }) {
  const advice = "Correct every misread card first, since it takes the others to be right.";
  if (can_learn) return `setsight has ${counted(count, "correction")}. ${advice}`;
  return in_use ? "setsight reads with what it has learned about your cards in your light." : "";
}
