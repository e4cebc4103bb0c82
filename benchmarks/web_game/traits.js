// Draws a game's looks and behaviour from a seed.

/** @typedef {ReturnType<typeof drawTraits>} Traits */

const SHAPES = {
  long: ["diamond", "pill", "squiggle", "rectangle", "parallelogram", "bowtie", "wedge", "zigzag"],
  compact: ["circle", "square", "triangle", "star", "heart", "rhombus", "moon"],
  glyph: ["●", "■", "▲", "◆", "★", "♥", "♣"],
};

/**
 * Numbers from 0 to 1. Each name has its own, so that a new trait changes no other.
 * @param {number} seed
 * @param {string} name
 */
export function randomNumbers(seed, name) {
  let state = [...`${name} ${seed}`].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 1);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const once = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
  };
}

/**
 * @template T
 * @param {T[]} items
 * @param {() => number} random
 */
export function shuffled(items, random) {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/**
 * @param {number} seed
 * @param {string} forcedText Such as `tilt:3,mode:puzzle,shapes:clover/circle/square`.
 * @param {boolean} wide Whether there is room beside the board.
 */
export function drawTraits(seed, forcedText, wide) {
  const forced = new Map(forcedText.split(",").map((pair) => [pair.split(":")[0], pair.split(":")[1]]));

  /** @type {(name: string, weights: Record<string, number>) => string} */
  const pick = (name, weights) => {
    const wanted = forced.get(name);
    if (wanted && !(wanted in weights)) throw new Error(`${name} is one of ${Object.keys(weights).join(", ")}`);
    const tickets = Object.entries(weights).flatMap(([value, weight]) => Array(weight).fill(value));
    return wanted ?? tickets[Math.floor(randomNumbers(seed, name)() * tickets.length)];
  };
  /** @type {(name: string, low: number, high: number) => number} */
  const between = (name, low, high) =>
    Number(forced.get(name) ?? (low + randomNumbers(seed, name)() * (high - low)).toFixed(2));
  /** @type {(name: string, percent: number) => boolean} */
  const chance = (name, percent) => pick(name, { true: percent, false: 100 - percent }) === "true";
  /** @type {(name: string, choices: string[]) => string[]} */
  const three = (name, choices) => shuffled(choices, randomNumbers(seed, name)).slice(0, 3);

  const drawing = pick("drawing", { svg: 70, css: 17, glyph: 13 });
  const family = pick("family", { standard: drawing === "svg" ? 50 : 0, long: 22, compact: 28 });
  /** @type {Record<string, string[]>} */
  const shapes = {
    "svg standard": ["diamond", "pill", "squiggle"],
    "svg long": three("shapes", SHAPES.long),
    // A small clover looks like a cross, so no game has both.
    "svg compact": three("shapes", [...SHAPES.compact, pick("lobed", { clover: 3, cross: 1 })]),
    "css long": ["rectangle", "pill", "parallelogram"],
    "css compact": ["rhombus", "circle", "square"],
  };
  const mode = pick("mode", { deck: 64, puzzle: 12, timed: 12, firstTo: 12 });
  const fit = pick("fit", { roomy: 65, tight: 20, overflow: 15 });
  const backdropHue = between("backdropHue", 0, 360);

  const traits = {
    seed,
    drawing,
    family: drawing === "glyph" ? "compact" : family,
    shapes: forced.get("shapes")?.split("/") ?? shapes[`${drawing} ${family}`] ?? three("shapes", SHAPES.glyph),
    inks: pick("inks", { standard: 40, blue: 22, any: 30, black: 8 }),
    hue: between("hue", 0, 360),
    shading: pick("shading", { stripes: 42, lengthwise: 10, hatching: 14, dots: 9, tint: 25 }),
    symbolSize: between("symbolSize", 0.78, 1),
    stroke: between("stroke", 3, 5.5),
    card: pick("card", { landscape: 45, portrait: 30, square: 12, wide: 13 }),
    largestCard: between("largestCard", fit === "roomy" ? 115 : 190, 190),
    theme: pick("theme", { white: 28, light: 27, felt: 18, dark: 12, night: 15 }),
    backdrop: pick("backdrop", { plain: 70, gradient: 18, pattern: 12 }),
    backdropHue,
    border: pick("border", { faint: 45, strong: 30, none: 25 }),
    shadow: chance("shadow", 40),
    radius: between("radius", 0, 14),
    gap: between("gap", 6, 18),
    tilt: Number(pick("tilt", { 0: 84, 2: 8, 3: 5, 4: 3 })),
    cards: Number(pick("cards", { 12: 82, 15: mode === "puzzle" ? 0 : 18 })),
    fit,
    growth: pick("growth", { shrink: fit === "overflow" ? 0 : 55, extend: 45 }),
    controls: pick("controls", { above: 40, below: fit === "tight" ? 0 : 40, beside: wide ? 30 : 0 }),
    panel: pick("panel", { none: mode === "puzzle" ? 25 : 75, small: 16, same: wide ? 16 : 5 }),
    pile: chance("pile", mode === "deck" ? 20 : 0),
    bigButtons: chance("bigButtons", 12),
    selection: pick("selection", {
      border: 26,
      outline: 14,
      glow: 13,
      tint: 17,
      lift: 7,
      growth: 7,
      dimming: 6,
      check: 5,
      pulse: 5,
    }),
    selectionHue: between("selectionHue", backdropHue + 60, backdropHue + 300),
    hover: chance("hover", 22),
    refill: pick("refill", { inPlace: 70, closeUp: 30 }),
    motion: pick("motion", { none: 55, slide: 20, fade: 25 }),
    dealDelay: Number(pick("dealDelay", { 0: 82, 500: 10, 1200: 8 })),
    ruling: pick("ruling", { none: 30, colors: 18, words: 10, toast: 22, banner: 12, dialog: 8 }),
    wrongStays: chance("wrongStays", 25),
    confirm: chance("confirm", 15),
    dealButton: chance("dealButton", mode === "puzzle" ? 0 : 30),
    wording: Number(pick("wording", { 0: 1, 1: 1, 2: 1 })),
    clock: mode === "timed" || chance("clock", 40),
    spinner: chance("spinner", 15),
    mode,
    seconds: between("seconds", 45, 75),
    target: Number(pick("target", { 5: 1, 8: 1, 10: 1 })),
    ending: pick("ending", { dialog: 55, message: 30, newDeal: mode === "deck" ? 15 : 0 }),
    links: chance("links", 40),
    newGame: chance("newGame", 65),
    advert: chance("advert", 18),
    // How many sets have been taken when the page opens.
    taken: between("taken", 0, 0),
  };
  for (const name of forced.keys()) if (name && !(name in traits)) throw new Error(`there is no trait ${name}`);
  return traits;
}
