// Each key presses the control whose data-key it is.

import { byId } from "../static/dom.js";

export function startKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (document.querySelector("dialog[open]") || !byId("editor").offsetParent) return;
    const control = controlFor(event);
    if (!control) return;
    event.preventDefault();
    if (event.repeat) return; // A key held down must not name cards that nobody has looked at.
    if (control.matches("input, #editor")) return control.focus();
    byId("editor").focus({ preventScroll: true });
    control.click();
  });
}

function controlFor({ key = "", shiftKey, target }) {
  // Enter keeps its usual meaning on a control that it would change.
  if (key === "Enter") return target.matches('a, summary, button:not([aria-pressed="true"])') ? null : byId("confirm");
  if (target.matches("input")) return key === "Escape" ? byId("editor") : null;
  const find = (name) => [...document.querySelectorAll("[data-key]")].find((control) => control.dataset.key === name);
  return (shiftKey && find(`shift+${key.toLowerCase()}`)) || find(key.toLowerCase());
}
