// The counts, and whether they are enough.

import { byId, html, say } from "../static/dom.js";

export const ENOUGH = "That is enough. Glance over the cards, then train.";

export function showProgress({ cards, unseen, to_do: toDo, deck_size: deckSize }) {
  const given = cards.filter((card) => card.named).length;
  say(byId("given"), `${given}`);
  say(byId("given-unit"), given === 1 ? "label given" : "labels given");
  say(byId("seen"), `${deckSize - unseen.length}`);
  say(byId("deck-size"), `${deckSize}`);
  say(byId("hint"), toDo ?? ENOUGH);
  byId("progress").classList.toggle("enough", !toDo);
  byId("train").classList.toggle("primary", !toDo);
  byId("unseen").hidden = !unseen.length;
  say(byId("unseen").querySelector("summary"), `${unseen.length} not yet seen, or still doubtful`);
  byId("unseen").querySelector("ul").replaceChildren(...unseen.map((label) => html("li", {}, label)));
}
