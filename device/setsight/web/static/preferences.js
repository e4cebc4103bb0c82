// What each browser chooses for itself, and remembers.

import { byId } from "./dom.js";
import { browserStorage } from "./storage.js";

export function startPreferences() {
  const root = document.documentElement;
  remember(byId("letters"), "checked", (on) => root.classList.toggle("letters", on));
  remember(byId("photo-hints"), "checked", () => {});
  remember(byId("sound"), "checked", () => {});
  remember(byId("theme"), "value", (theme) => (root.dataset.theme = theme));
}

function remember(control, property, apply) {
  const stored = browserStorage.get(control.id);
  if (stored !== null) control[property] = stored;
  control.classList.toggle("chosen", stored !== null);
  control.addEventListener("change", () => {
    browserStorage.set(control.id, control[property]);
    control.classList.add("chosen");
    apply(control[property]);
  });
  apply(control[property]);
}
