// The rules. A card is a number from 0 to 80, whose digits in base 3 are its number, colour, fill and shape.

const WORDS = [
  ["1", "2", "3"],
  ["red", "green", "purple"],
  ["solid", "striped", "open"],
  ["diamond", "oval", "squiggle"],
];

export const DECK = [...Array(81).keys()];

/** @param {number} card */
export function digits(card) {
  return [27, 9, 3, 1].map((unit) => Math.floor(card / unit) % 3);
}

/**
 * In the standard words, whatever the game's inks and shapes are.
 * @param {number} card
 */
export function nameOf(card) {
  return digits(card)
    .map((digit, attribute) => WORDS[attribute][digit])
    .join(" ");
}

/** @param {number[]} triple */
export function isSet(triple) {
  const [a, b, c] = triple.map(digits);
  return a.every((digit, attribute) => (digit + b[attribute] + c[attribute]) % 3 === 0);
}

/** @param {number[]} cards */
export function setsAmong(cards) {
  const triples = cards.flatMap((a) => cards.flatMap((b) => cards.filter((c) => a < b && b < c).map((c) => [a, b, c])));
  return triples.filter(isSet);
}
