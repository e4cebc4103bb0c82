// Every card with its label.

import { byId, html, say } from "../static/dom.js";
import { spoken } from "./labels.js";

const MARKS = [["!", "disputed"], ["✓", "named"], ["?", "doubtful"]];
// Kept between changes, since no picture may be cached.
const tiles = new Map();

export function showGrid(cards, choose) {
  const items = [...cards].sort(compare).map((card) => {
    if (!tiles.has(card.id)) tiles.set(card.id, makeTile(card.id, choose));
    const tile = tiles.get(card.id);
    const [mark, state] = MARKS.find(([, flag]) => card[flag]) ?? ["", "proposed"];
    tile.className = card.label ? state : "rejected";
    tile.setAttribute("aria-label", `${spoken(card.label)}, ${state}`);
    say(tile.querySelector(".mark"), card.label ? mark : "✕");
    say(tile.querySelector(".label"), spoken(card.label));
    return html("li", {}, tile);
  });
  byId("grid").replaceChildren(...items);
}

export function markCurrent(id) {
  for (const [other, tile] of tiles) tile.setAttribute("aria-current", other === id);
}

/** Among like cards, a wrong one stands out. The doubtful keep the order that they came in. */
function compare(a, b) {
  const rank = (card) => (card.disputed ? -1 : card.doubtful ? 0 : card.label ? 1 : 2);
  const kind = ({ label }) => [label.shape, label.color, label.fill, label.number].join(" ");
  return rank(a) - rank(b) || (rank(a) === 1 ? kind(a).localeCompare(kind(b)) : 0);
}

function makeTile(id, choose) {
  const picture = html("img", { loading: "lazy", src: `crops/${id}`, alt: "" });
  const tile = html("button", { "data-id": id }, picture, html("span", { class: "mark" }), html("span", { class: "label" }));
  tile.addEventListener("click", () => choose(id));
  return tile;
}
