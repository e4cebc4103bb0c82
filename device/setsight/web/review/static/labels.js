// A label is an object with a word for each attribute, or null for what is not a card.

export const TITLES = { number: "Number", color: "Colour", fill: "Fill", shape: "Shape" };

export const spoken = (label) => (label ? Object.keys(TITLES).map((name) => label[name] ?? "…").join(" ") : "not a card");

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
