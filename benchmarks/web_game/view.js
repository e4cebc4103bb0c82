// Lays the page out, and shows the cards.

import { drawCard, patterns } from "./faces.js";
import { randomNumbers } from "./traits.js";

/** @typedef {import("./traits.js").Traits} Traits */

/**
 * A card's width over its height.
 * @type {Record<string, number>}
 */
const ASPECTS = { landscape: 1.55, portrait: 0.68, square: 1, wide: 2.3 };
const LABELS = {
  confirm: ["Submit", "Check set", "Call it!"],
  deal: ["Deal 3 more", "Add cards", "No set?"],
};

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {(name: string, value: string | number) => void} */
const setVariable = (name, value) => document.body.style.setProperty(`--${name}`, String(value));

export class View {
  /** @type {Map<number, HTMLElement>} */
  slots = new Map();
  columns = 3;
  /** How many cards the present size was chosen for. */
  fitted = 0;

  /** @param {Traits} traits */
  constructor(traits) {
    this.traits = traits;
    this.random = randomNumbers(traits.seed, "tilts");
    for (const [name, value] of Object.entries(traits)) {
      document.body.dataset[name] = String(value);
      if (typeof value === "number") setVariable(name, value);
    }
    const aspect = ASPECTS[traits.card];
    const across = Math.min(aspect, 1 / aspect) * (traits.family === "compact" ? 0.62 : 0.38);
    setVariable("aspect", aspect);
    setVariable("symbol", Math.min(traits.family === "compact" ? 0.27 : 0.23, across) * traits.symbolSize);
    document.body.insertAdjacentHTML("beforeend", patterns(traits));
    byId("confirm").textContent = LABELS.confirm[traits.wording];
    byId("deal").textContent = LABELS.deal[traits.wording];
    const { links, pile, confirm, clock, spinner, advert } = traits;
    const parts = { links, pile, confirm, clock, spinner, advert, deal: traits.dealButton, "new-game": traits.newGame };
    for (const [id, shown] of Object.entries(parts)) byId(id).hidden = !shown;
    byId("panel").hidden = traits.panel === "none";
  }

  /**
   * The widest card, in pixels, with which the page fits the screen's width and the given height.
   * @type {(count: number, columns: number, height: number) => number}
   */
  widest(count, columns, height) {
    setVariable("columns", columns);
    setVariable("rows", Math.ceil(count / columns));
    let width = Math.round(this.traits.largestCard * Math.sqrt(ASPECTS[this.traits.card]));
    for (; width > 40; width -= 3) {
      setVariable("width", `${width}px`);
      const page = byId("page");
      if (page.scrollWidth <= page.clientWidth && page.offsetHeight <= height) break;
    }
    return width;
  }

  /** @param {number} count */
  fit(count) {
    const { fit, card } = this.traits;
    const screen = document.documentElement.clientHeight;
    const height = screen * (fit === "overflow" ? 1.35 : 1);
    const choices = [3, 4, 5, 6, 7, ...(card === "wide" || fit === "overflow" ? [2] : [])];
    setVariable("drop", "0px");
    const sizes = choices
      .filter((columns) => count % columns === 0 && count / columns >= 3)
      .map((columns) => ({ columns, width: this.widest(count, columns, height) }));
    const ordered = fit === "overflow" ? sizes : sizes.reverse();
    this.columns = ordered.reduce((best, size) => (size.width > best.width ? size : best)).columns;
    this.widest(count, this.columns, height);
    if (fit === "tight") setVariable("drop", `${Math.max(0, screen - byId("page").offsetHeight)}px`);
    this.fitted = count;
  }

  /** @param {(number | null)[]} board An empty place is null. */
  show(board) {
    const count = this.traits.growth === "shrink" ? Math.max(board.length, this.traits.cards) : this.traits.cards;
    if (count !== this.fitted) this.fit(count);
    setVariable("rows", Math.ceil(Math.max(board.length, count) / this.columns));
    for (const [card, slot] of this.slots) {
      if (board.includes(card)) continue;
      slot.remove();
      this.slots.delete(card);
    }
    board.forEach((card, place) => {
      if (card === null) return;
      const slot = this.slots.get(card) ?? this.addSlot(card);
      slot.style.setProperty("--column", String(place % this.columns));
      slot.style.setProperty("--row", String(Math.floor(place / this.columns)));
    });
  }

  /** @param {number} card */
  addSlot(card) {
    const slot = document.createElement("div");
    slot.className = "slot";
    slot.style.setProperty("--angle", `${(this.random() * 2 - 1) * this.traits.tilt}deg`);
    slot.append(drawCard(card, this.traits));
    byId("board").append(slot);
    this.slots.set(card, slot);
    return slot;
  }

  /**
   * Gives these cards a class, and takes it from the others.
   * @type {(name: string, cards: number[]) => void}
   */
  mark(name, cards) {
    for (const [card, slot] of this.slots) slot.classList.toggle(name, cards.includes(card));
  }

  /** @param {number[][]} sets */
  showFound(sets) {
    const rows = Number(getComputedStyle(byId("found")).getPropertyValue("--kept"));
    const cards = this.traits.panel === "none" ? [] : sets.slice(-rows).flat();
    byId("found").replaceChildren(...cards.map((card) => drawCard(card, this.traits)));
  }
}
