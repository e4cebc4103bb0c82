// Elements are built here and text is only ever appended, so a file's name or a card's label cannot become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Only on a change, or a screen reader would say it again. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Not `disabled`, which would take the keyboard's focus away whenever a hand passes over the table. */
export function allow(button, allowed) {
  button.setAttribute("aria-disabled", !allowed);
}

export function onPress(button, action) {
  button.addEventListener("click", () => button.getAttribute("aria-disabled") === "true" || action());
}

/** The button opens the file input, and `take` is given what was chosen. */
export function onFiles(button, input, take) {
  onPress(byId(button), () => byId(input).click());
  byId(input).addEventListener("change", ({ target }) => {
    take([...target.files]);
    target.value = ""; // Or the same file could not be chosen twice.
  });
}
