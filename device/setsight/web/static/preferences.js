// What each browser chooses for itself, and remembers.

import { byId } from "./dom.js";

export function startPreferences() {
  const root = document.documentElement;
  remember(byId("letters"), "checked", (on) => root.classList.toggle("letters", on));
  remember(byId("photo-hints"), "checked", () => {});
  remember(byId("sound"), "checked", () => {});
  remember(byId("theme"), "value", (theme) => (root.dataset.theme = theme));
}

function remember(control, property, apply) {
  control.addEventListener("change", () => (control.classList.add("chosen"), apply(control[property])));
  try {
    const stored = localStorage.getItem(control.id);
    if (stored !== null) control[property] = JSON.parse(stored);
    control.classList.toggle("chosen", stored !== null);
    control.addEventListener("change", () => localStorage.setItem(control.id, JSON.stringify(control[property])));
  } catch {
    // Storage is blocked, so the choice lasts until the page is closed.
  }
  apply(control[property]);
}
