// The counts, and whether they are enough.

import { byId, html, say } from "/static/dom.js";

const DECK_SIZE = 81;

export function showProgress({ cards, unseen, to_do: toDo }) {
  const given = cards.filter((card) => card.named).length;
  say(byId("given"), `${given}`);
  say(byId("given-unit"), given === 1 ? "label given" : "labels given");
  say(byId("seen"), `${DECK_SIZE - unseen.length}`);
  say(byId("hint"), toDo ?? "That is enough: no card is doubtful and every value is named. Glance over the cards, then train.");
  byId("progress").classList.toggle("enough", !toDo);
  byId("train").classList.toggle("primary", !toDo);
  byId("unseen").hidden = !unseen.length;
  say(byId("unseen").querySelector("summary"), `${unseen.length} not yet seen, or still doubtful`);
  byId("unseen").querySelector("ul").replaceChildren(...unseen.map((label) => html("li", {}, label)));
}
