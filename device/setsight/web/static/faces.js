// A card drawn from its attributes, with its colour's initial. A taught deck is drawn from its model's pictures.
// Where there are none, its own words are written.

import { svg } from "./dom.js";
import { state } from "./state.js";

/** @type {Record<string, string>} Each is 44 long and 20 across, around its centre. */
const SHAPES = {
  diamond: "M-23 0 0-10.5 23 0 0 10.5Z",
  oval: "M-12-10H12a10 10 0 0 1 0 20H-12a10 10 0 0 1 0-20Z",
  squiggle: "M-22 4C-22-6-14-11-7-9S5-3 10-6 16-11 19-10 22-7 22-4C22 6 14 11 7 9S-5 3-10 6-16 11-19 10-22 7-22 4Z",
};
const STRIPES = Array.from({ length: 15 }, (_, stripe) => `M${3 * stripe - 21}-12v24`).join("");
const [SHORT, LONG, PITCH] = [72, 90, 25];
const COLORS = ["red", "green", "purple"];
// In letters: what fits across a card as it is, and when squeezed.
const [ROOMY_WORD, LONGEST_WORD] = [7, 11];
const [PICTURE_WIDTH, PICTURE_HEIGHT] = [28, 56];

/** @param {{ color: string, fill: string, shape: string }} words */
export const symbolName = ({ color, fill, shape }) => `${color} ${fill} ${shape}`;

/** A letter for a standard colour. Another is spelt out, or pink would pass for purple. @param {string} color */
export const colorTag = (color) => (COLORS.includes(color) ? color[0].toUpperCase() : shortened(color, ROOMY_WORD));

/** @param {string} word @param {number} most */
function shortened(word, most) {
  const letters = [...word];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}\u2026` : word;
}

/** Something unread gets a blank face. @param {Partial<Server.Face>} card */
export function face({ words, look: card, jpeg }, upright = true) {
  const [width, height] = upright ? [SHORT, LONG] : [LONG + 10, SHORT - 6];
  const viewBox = `0 0 ${width} ${height}`;
  const drawing = svg("svg", { class: `face ${card?.color ?? ""}`, viewBox, "aria-hidden": true });
  const picture = words && (jpeg ?? state.symbols.get(symbolName(words)));
  if (picture) drawing.append(pictured(words, picture, width, height));
  else if (words && !card) drawing.append(...written(words, width, height));
  if (picture || !card) return drawing;
  const symbols = svg("g", { transform: `translate(${width / 2 + 2} ${height / 2}) rotate(${upright ? 0 : 90})` });
  for (let place = 0; place < card.number; place++) {
    symbols.append(symbol(card, (place - (card.number - 1) / 2) * PITCH));
  }
  drawing.append(symbols, svg("text", { x: 3, y: 14 }, colorTag(card.color)));
  return drawing;
}

/** @param {Server.OwnWords} words @param {string} jpeg @param {number} width @param {number} height */
function pictured(words, jpeg, width, height) {
  const row = svg("g", { transform: `translate(${width / 2} ${height / 2}) rotate(${height > width ? -90 : 0})` });
  const picture = { href: `data:image/jpeg;base64,${jpeg}`, width: PICTURE_WIDTH, height: PICTURE_HEIGHT };
  for (let place = 0; place < words.number; place++) {
    row.append(svg("image", { ...picture, x: (place - words.number / 2) * PICTURE_WIDTH, y: -PICTURE_HEIGHT / 2 }));
  }
  return row;
}

/** @param {Server.OwnWords} words @param {number} width @param {number} height */
function written({ number, color, fill, shape }, width, height) {
  const lines = height > width ? [`${number}`, color, fill, shape] : [`${number} ${color}`, fill, shape];
  return lines.map((line, at) => {
    // Letters beyond Latin, Greek and Cyrillic are about twice as wide.
    const breadth = (/[\u0530-\uffff]/.test(line) ? 2 : 1) * (SHORT / width);
    const squeeze = line.length * breadth > ROOMY_WORD && { textLength: width - 6, lengthAdjust: "spacingAndGlyphs" };
    const y = height / 2 + 5 + 19 * (at - (lines.length - 1) / 2);
    const text = shortened(line, Math.floor(LONGEST_WORD / breadth));
    return svg("text", { class: "word", x: width / 2, y, ...squeeze }, text);
  });
}

/** @param {Server.Card} card @param {number} offset */
function symbol(card, offset) {
  const d = SHAPES[card.shape];
  const outline = svg("path", { d, fill: card.fill === "solid" ? "currentColor" : "none" });
  const group = svg("g", { transform: `translate(0 ${offset})` }, outline);
  if (card.fill === "striped") {
    const id = `clip-${state.clipPaths++}`;
    const stripes = svg("path", { class: "stripes", d: STRIPES, "clip-path": `url(#${id})` });
    group.append(svg("clipPath", { id }, svg("path", { d })), stripes);
  }
  return group;
}
