// Which step of the page is shown. The address names it, so that Back and a reload work.

import { byId } from "../static/dom.js";

const steps = [...document.querySelectorAll(".step")];
const named = () => steps.find((step) => location.hash === `#/${step.id}`);

export function startSteps(first) {
  if (!named()) history.replaceState(null, "", `#/${first}`);
  addEventListener("hashchange", show);
  show();
}

export function goTo(step) {
  if (named()?.id === step) return;
  history.pushState(null, "", `#/${step}`);
  show();
}

/** Leaves only this element, once the server has gone. */
export function endWith(id) {
  removeEventListener("hashchange", show);
  for (const element of [...steps, byId("steps")]) element.hidden = true;
  byId(id).hidden = false;
  byId(id).focus();
}

function show() {
  const shown = named() ?? steps[0];
  for (const step of steps) step.hidden = step !== shown;
  for (const link of byId("steps").children) link.setAttribute("aria-current", link.hash === `#/${shown.id}`);
  scrollTo(0, 0);
  shown.dispatchEvent(new Event("shown"));
}
