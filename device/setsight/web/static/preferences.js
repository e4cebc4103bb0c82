// What each browser chooses for itself, and remembers.

import { byId } from "./dom.js";
import { browserStorage } from "./storage.js";

const [letters, theme] = [byId("letters"), byId("theme")];

function apply() {
  document.documentElement.classList.toggle("letters", letters.checked);
  document.documentElement.dataset.theme = theme.value;
}

for (const control of [letters, byId("photo-hints"), byId("sound"), theme]) {
  const stored = browserStorage.get(control.id);
  if (stored !== null) Object.assign(control, { [control === theme ? "value" : "checked"]: stored });
  control.classList.toggle("chosen", stored !== null);
  control.addEventListener("change", () => {
    browserStorage.set(control.id, "checked" in control ? control.checked : control.value);
    control.classList.add("chosen");
    apply();
  });
}
apply();
