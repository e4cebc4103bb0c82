// Draws a card's face, as SVG, as styled boxes or as text.

import { digits } from "./deck.js";

/** @typedef {import("./traits.js").Traits} Traits */

/**
 * A long shape fills 50 by 100, and a compact one 50 by 50.
 * @type {Record<string, string>}
 */
const PATHS = {
  diamond: "M25 3 47 50 25 97 3 50Z",
  pill: "M3 25a22 22 0 0 1 44 0v50a22 22 0 0 1-44 0Z",
  squiggle:
    "M9 5C22-1 44 10 44 32 44 46 36 54 38 67 40 79 51 86 44 93 34 101 7 93 6 70 5 55 15 46 13 33 11 20-1 12 9 5Z",
  rectangle: "M5 4H45V96H5Z",
  parallelogram: "M5 24 45 4V76L5 96Z",
  bowtie: "M4 4H46L31 50 46 96H4L19 50Z",
  wedge: "M25 5 47 96H3Z",
  zigzag: "M20 4H47L33 35 47 65 30 96H3L18 65 4 35Z",
  circle: "M3 25a22 22 0 0 1 44 0a22 22 0 0 1-44 0Z",
  square: "M5 5H45V45H5Z",
  triangle: "M25 4 47 45H3Z",
  star: "M25 3 32 17 48 20 37 31 39 47 25 40 11 47 13 31 2 20 18 17Z",
  heart: "M25 46C-12 20 8-8 25 13 42-8 62 20 25 46Z",
  clover: "M15 15A10.2 10.2 0 1 1 35 15 10.2 10.2 0 1 1 35 35 10.2 10.2 0 1 1 15 35 10.2 10.2 0 1 1 15 15Z",
  rhombus: "M25 2 48 25 25 48 2 25Z",
  cross: "M16 3H34V16H47V34H34V47H16V34H3V16H16Z",
  moon: "M40 7A22 22 0 1 0 40 43 19 19 0 0 1 40 7Z",
};

/**
 * The angle of each kind of stripe.
 * @type {Record<string, number>}
 */
const ANGLES = { stripes: 0, lengthwise: 90, hatching: 45 };

/** @param {Traits} traits */
function inksOf({ inks, hue, theme }) {
  const light = theme === "night" ? 63 : 42;
  /** @type {Record<string, number[]>} */
  const hues = {
    standard: [345 + hue / 20, 115 + (hue % 35), 270 + (hue % 23)],
    blue: [350 + hue / 30, 110 + (hue % 35), 210 + (hue % 30)],
    any: [hue, hue + 95 + (hue % 40), hue + 220 + (hue % 37)],
    black: [hue, hue + 150],
  };
  // Yellow, green and cyan are too pale on white unless they are darkened.
  const darker = (/** @type {number} */ angle) => (angle % 360 > 40 && angle % 360 < 195 ? 10 : -4);
  const colors = hues[inks].map((angle) => `hsl(${angle} 82% ${light - darker(angle)}%)`);
  return [...colors, theme === "night" ? "#eee" : "#222"];
}

/** @type {(traits: Traits, shape: string, fill: number, color: number) => string} */
function svgSymbol(traits, shape, fill, color) {
  const length = traits.family === "compact" ? 50 : 100;
  const tinted = fill === 1 && traits.shading === "tint";
  const paint = ["currentColor", tinted ? "currentColor" : `url(#shading-${color})`, "none"][fill];
  return `<svg class="symbol" viewBox="0 0 50 ${length}"><path d="${PATHS[shape]}" fill="${paint}"
    fill-opacity="${tinted ? 0.3 : 1}" stroke="currentColor" stroke-width="${traits.stroke * 0.8}"/></svg>`;
}

/**
 * The patterns that the SVG symbols refer to.
 * @param {Traits} traits
 */
export function patterns(traits) {
  const mark = traits.shading === "dots" ? '<circle cx="4.5" cy="4.5" r="2.4"/>' : '<rect width="9" height="3"/>';
  const each = inksOf(traits).map(
    (ink, color) => `<pattern id="shading-${color}" width="9" height="9" patternUnits="userSpaceOnUse" fill="${ink}"
      patternTransform="rotate(${ANGLES[traits.shading] ?? 0})">${mark}</pattern>`,
  );
  return `<svg id="patterns">${each.join("")}</svg>`;
}

/**
 * @param {number} card
 * @param {Traits} traits
 */
export function drawCard(card, traits) {
  const [number, color, fill, shapeIndex] = digits(card);
  const shape = traits.shapes[shapeIndex];
  const styled = `symbol ${traits.drawing} ${["solid", traits.shading, "open"][fill]}`;
  /** @type {Record<string, string>} */
  const symbols = {
    svg: svgSymbol(traits, shape, fill, color),
    css: `<i class="${styled} ${shape}"></i>`,
    glyph: `<i class="${styled}">${shape}</i>`,
  };
  const element = document.createElement("div");
  element.className = "card";
  element.dataset.card = String(card);
  element.style.color = inksOf(traits)[color];
  element.innerHTML = `<div class="symbols">${symbols[traits.drawing].repeat(number + 1)}</div>`;
  return element;
}
