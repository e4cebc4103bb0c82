// Wording that several parts share.

/** @type {Record<string, string>} */
export const TITLES = { number: "Number", color: "Colour", fill: "Fill", shape: "Shape" };

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} words */
export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/** @param {string | number} time */
export const dated = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
