// Runs the game: selecting, ruling, dealing and ending.

import { DECK, isSet, setsAmong } from "./deck.js";
import { randomNumbers, shuffled } from "./traits.js";
import { byId, View } from "./view.js";

/** @param {number} milliseconds */
const pause = (milliseconds) => milliseconds && new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Game {
  // These three are the truth, and outlast a new deal.
  sets = 0;
  wrong = 0;
  over = false;

  /** @type {number[]} */
  deck = [];
  /** @type {(number | null)[]} */
  board = [];
  /** @type {number[]} */
  selected = [];
  /** @type {number[][]} */
  found = [];
  locked = false;
  ended = false;
  /** When the first card was tapped, and when the clock ran out, by `performance.now`. */
  began = 0;
  timeUp = 0;
  noticeTimer = 0;

  /** @param {import("./traits.js").Traits} traits */
  constructor(traits) {
    this.traits = traits;
    this.random = randomNumbers(traits.seed, "deals");
    this.view = new View(traits);
    this.start();
    for (let taken = 0; taken < traits.taken && this.open.length > Number(traits.mode === "puzzle"); taken++) {
      const [set] = this.open;
      this.found.push(set);
      if (traits.mode === "puzzle") continue;
      this.remove(set);
      this.refill();
    }
    this.show();
    if (traits.clock) setInterval(() => this.tick(), 250);
  }

  get cards() {
    return this.board.filter((card) => card !== null);
  }

  /** The sets that are still to be found on the board. */
  get open() {
    return setsAmong(this.cards).filter((set) => this.traits.mode !== "puzzle" || !this.wasFound(set));
  }

  /** @param {number[]} triple */
  wasFound(triple) {
    return this.found.some((set) => set.every((card) => triple.includes(card)));
  }

  start() {
    this.selected = [];
    this.found = [];
    this.ended = false;
    this.began = 0;
    do {
      this.deck = shuffled(DECK, this.random);
      this.board = this.deck.splice(0, this.traits.cards);
    } while (this.traits.mode === "puzzle" && this.open.length < 4);
    this.refill();
    byId("end").hidden = true;
    byId("banner").hidden = true;
    this.show();
  }

  show() {
    const { mode, target } = this.traits;
    const found = this.found.length;
    /** @type {Record<string, string>} */
    const scores = {
      deck: `Sets: ${found} · Deck: ${this.deck.length}`,
      puzzle: `Found ${found} of ${found + this.open.length}`,
      timed: `Score: ${found}`,
      firstTo: `Sets: ${found} / ${target}`,
    };
    byId("score").textContent = scores[mode];
    byId("pile").textContent = String(this.deck.length);
    this.view.show(this.board);
    this.view.mark("selected", this.selected);
    this.view.showFound(this.found);
    this.tick();
  }

  tick() {
    if (this.ended) return;
    const { mode, seconds } = this.traits;
    const passed = (performance.now() - this.began) / 1000;
    // A timed game waits for the first tap, so a slow start costs the player nothing.
    const shown = Math.floor(mode === "timed" ? Math.max(0, seconds - (this.began && passed)) : passed);
    byId("clock").textContent = `${Math.floor(shown / 60)}:${String(shown % 60).padStart(2, "0")}`;
    if (mode === "timed" && shown === 0 && !this.locked) {
      this.timeUp = performance.now();
      this.end("Time is up!");
    }
  }

  /** @param {number} card */
  tap(card) {
    if (this.locked || this.ended) return;
    if (this.traits.mode === "timed") this.began ||= performance.now();
    if (this.selected.includes(card)) this.selected = this.selected.filter((other) => other !== card);
    else if (this.selected.length < 3) this.selected.push(card);
    else return;
    this.view.mark("selected", this.selected);
    if (!this.traits.confirm) this.submit();
  }

  async submit() {
    if (this.locked || this.ended || this.selected.length < 3) return;
    const { mode, target, wrongStays } = this.traits;
    const triple = this.selected;
    const again = mode === "puzzle" && this.wasFound(triple);
    const right = isSet(triple) && !again;
    this.locked = true;
    if (right) this.sets++;
    else this.wrong++;
    await this.announce(right, again ? "Already found" : right ? "That's a set!" : "Not a set");
    if (right || !wrongStays) this.selected = [];
    if (right) this.found.push(triple);
    if (right && mode !== "puzzle") await this.replace(triple);
    this.show();
    this.locked = false;
    if (mode === "firstTo" && this.found.length >= target) this.end("You win!");
    else if (!this.open.length && (mode === "puzzle" || !this.deck.length)) this.end("No sets are left.");
  }

  /** @type {(right: boolean, text: string) => Promise<void>} */
  async announce(right, text) {
    const { ruling } = this.traits;
    if (ruling === "colors" || ruling === "words") {
      this.view.mark(right ? "right" : "wrong", this.selected);
      await pause(1000);
      this.view.mark(right ? "right" : "wrong", []);
    } else if (ruling === "dialog") {
      byId("ruling-text").textContent = text;
      byId("ruling").hidden = false;
      await new Promise((resolve) => byId("continue").addEventListener("click", resolve, { once: true }));
      byId("ruling").hidden = true;
    } else if (ruling !== "none") {
      this.notify(ruling, text, 1800);
    }
  }

  /**
   * Shows the toast or the banner, for good if no time is given.
   * @type {(id: string, text: string, milliseconds?: number) => void}
   */
  notify(id, text, milliseconds) {
    clearTimeout(this.noticeTimer);
    byId("toast").hidden = id !== "toast";
    byId("banner").hidden = id !== "banner";
    byId(id).textContent = text;
    if (milliseconds) this.noticeTimer = window.setTimeout(() => byId(id).toggleAttribute("hidden"), milliseconds);
  }

  /** @param {number[]} set */
  async replace(set) {
    this.view.mark("leaving", set);
    await pause(this.traits.motion === "none" ? 0 : 350);
    this.remove(set);
    this.view.show(this.board);
    await pause(this.traits.dealDelay);
    this.refill();
  }

  /** @param {number[]} set */
  remove(set) {
    this.board = this.board.map((card) => (card !== null && set.includes(card) ? null : card));
    if (this.traits.refill === "closeUp") this.board = this.cards;
    // Against the clock the deck is endless.
    if (this.traits.mode === "timed") this.deck = shuffled([...this.deck, ...set], this.random);
  }

  refill() {
    const { cards, dealButton, refill } = this.traits;
    while (this.deck.length && (this.cards.length < cards || !(dealButton || this.open.length))) this.dealThree();
    // Extra cards move into the gaps. Those that the spent deck leaves stay open.
    while (refill === "inPlace" && this.board.length > cards && this.board.includes(null)) {
      const last = this.board.pop() ?? null;
      if (last !== null) this.board[this.board.indexOf(null)] = last;
    }
  }

  dealThree() {
    for (const card of this.deck.splice(0, 3)) {
      const gap = this.board.indexOf(null);
      this.board[gap < 0 ? this.board.length : gap] = card;
    }
  }

  deal() {
    if (this.locked || this.ended || this.cards.length >= 21) return;
    this.dealThree();
    this.show();
    if (!this.open.length && !this.deck.length) this.end("No sets are left.");
  }

  /** @param {string} reason */
  end(reason) {
    const text = `${reason} You found ${this.found.length} sets.`;
    this.over = true;
    this.ended = true;
    if (this.traits.ending === "dialog") {
      byId("end-text").textContent = text;
      byId("end").hidden = false;
    } else if (this.traits.ending === "message") {
      this.notify("banner", text);
    } else {
      this.start();
      this.notify("toast", text, 3000);
    }
  }
}
