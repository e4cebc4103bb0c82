// Starts the game of `?seed=N&traits=NAME:VALUE,...`, and keeps the truth about it in `window.truth()`.

import { nameOf } from "./deck.js";
import { Game } from "./game.js";
import { drawTraits } from "./traits.js";
import { byId } from "./view.js";

// Nobody can hold back a tap that was on its way when the clock ran out.
const REACTION_MILLISECONDS = 1500;

/**
 * A card's name, and its corners as shares of the screen, clockwise from the top left.
 * @param {Element} element
 */
function describe(element) {
  const card = /** @type {HTMLElement} */ (element);
  const box = card.getBoundingClientRect();
  const { a, b, c, d } = new DOMMatrix(getComputedStyle(card).transform);
  const corners = [-1, 1, 1, -1].map((side, corner) => {
    const [x, y] = [(side * card.offsetWidth) / 2, ((corner < 2 ? -1 : 1) * card.offsetHeight) / 2];
    return [
      (box.x + box.width / 2 + a * x + c * y) / innerWidth,
      (box.y + box.height / 2 + b * x + d * y) / innerHeight,
    ];
  });
  return { name: nameOf(Number(card.dataset.card)), corners, selected: card.matches(".selected > *") };
}

function main() {
  const query = new URLSearchParams(location.search);
  const traits = drawTraits(Number(query.get("seed") ?? 1), query.get("traits") ?? "", innerWidth >= 900);
  const game = new Game(traits);
  /** @type {{hit: string, x: number, y: number}[]} */
  const strays = [];

  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const card = /** @type {HTMLElement | null} */ (target.closest(".card"));
    const hit = target.closest("[id]")?.id ?? "page";
    event.preventDefault();
    if (game.timeUp && performance.now() - game.timeUp < REACTION_MILLISECONDS) return;
    if (card && hit === "board") game.tap(Number(card.dataset.card));
    else if (hit === "confirm") game.submit();
    else if (hit === "deal") game.deal();
    else if (!card && hit !== "continue") strays.push({ hit, x: event.clientX, y: event.clientY });
    if ((hit === "new-game" || hit === "again") && !game.locked) game.start();
    if (target.closest("a")) byId("elsewhere").hidden = false;
  });

  const needs = { deal: traits.dealButton, confirm: traits.confirm, continue: traits.ruling === "dialog" };
  const truth = () => ({
    traits,
    sets: game.sets,
    wrong: game.wrong,
    over: game.over,
    strays,
    buttons: Object.entries(needs).flatMap(([name, needed]) => (needed ? [name] : [])),
    cards: game.cards.map((card) => describe(/** @type {Element} */ (game.view.slots.get(card)?.firstElementChild))),
    shown: [...byId("found").children].map(describe),
  });
  Object.assign(window, { truth });
}

main();
