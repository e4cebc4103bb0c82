// The referee: the ruling of the moment over the picture, and the count beside it.

import { cardPicture } from "./cards.js";
import { byId, html, say } from "./dom.js";

let listed = "";

export function showReferee({ ruling, game, board }) {
  byId("ruling").hidden = !ruling;
  byId("ruling-cards").replaceChildren(...(ruling?.cards.map(cardPicture) ?? []));
  say(byId("ruling-words"), ruling?.lines.join("\n") ?? "");

  byId("game").hidden = !game.figures.length && !board.things.length;
  say(byId("game-title"), game.title);
  const figure = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  byId("figures").replaceChildren(...game.figures.map(figure));
  byId("finds-box").hidden = !game.finds.length;
  // Only on a change, or the list would lose its place whenever a hand moves.
  if (listed === (listed = JSON.stringify(game.finds))) return;
  const find = ({ cards, time }, at) => html("li", {}, `${at + 1}`, ...cards.map(cardPicture), html("span", {}, time));
  byId("finds").replaceChildren(...game.finds.map(find).reverse());
}
