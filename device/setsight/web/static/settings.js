// The dialog for the settings that outlast a restart. Each change takes effect at once.

import { startMarking } from "./aim.js";
import { askJson, reasonFor, tell } from "./api.js";
import { byId, html, onPress, say } from "./dom.js";

const ORIGINS = { option: "Set on the command line", page: "Set here", config: "From the config file", default: "The default" };
const ROWS = {
  "table.area": ["Play area"],
  "table.players": ["The players' side", ["bottom", "Bottom"], ["top", "Top"], ["left", "Left"], ["right", "Right"]],
  "panel.mode": ["Mode to start in", ["show", "Show sets"], ["hint", "Hints only"], ["referee", "Referee"]],
  "game.rules": ["Cards", ["standard", "All 81"], ["junior", "Junior"]],
  model: ["Model"],
  "camera.mains_hz": ["Mains frequency", [50, "50 Hz"], [60, "60 Hz"], [0, "Ignore"]],
  "panel.sound": ["Sound, everywhere", [true, "On"], [false, "Off"]],
};
const NEW_GAME = { "game.rules": "Other rules start a new game. Go on?", model: "Another deck starts a new game. Go on?" };
const dialog = byId("settings");

let known = null;

export function startSettings() {
  onPress(byId("open-settings"), async () => (await show(null), dialog.showModal()));
  addEventListener("connected", () => dialog.open && show(null));
}

async function show(refusal) {
  let trouble;
  try {
    known = await askJson("settings");
    trouble = known.trouble;
  } catch (error) {
    trouble = reasonFor(error);
  }
  say(byId("settings-error"), refusal ? `Not changed: ${refusal}` : (trouble ?? ""));
  if (!known) return;
  // Even with no news, so that a menu never keeps a choice that did not get through.
  const focused = document.activeElement.id;
  byId("settings-list").replaceChildren(...Object.keys(ROWS).map((key) => row(key, known.settings[key], known.models)));
  if (dialog.open) byId(focused)?.focus();
}

async function change(key, method, content) {
  const agreed = !NEW_GAME[key] || confirm(NEW_GAME[key]);
  show(agreed ? await tell(`settings/${key}`, method, content) : null);
}

function row(key, { value, origin, saved }, models) {
  const [title, ...listed] = ROWS[key];
  const choices = key === "model" ? [...new Set([...models, value])].map((name) => [name, name]) : listed;
  const control = key === "table.area" ? areaButton(value) : menu(key, value, choices);
  Object.assign(control, { id: `setting-${key}`, disabled: origin === "option" });
  const source = html("p", { class: "quiet" }, ORIGINS[origin] + (saved ? "" : ", but not saved"));
  const words = html("div", {}, html("label", { for: control.id }, title), source);
  const reset = html("button", { type: "button", "aria-label": `Reset: ${title}` }, "Reset");
  onPress(reset, () => change(key, "DELETE"));
  return html("li", {}, words, ...(origin === "page" ? [reset] : []), control);
}

function menu(key, value, choices) {
  const select = html("select", {}, ...choices.map(([, words]) => html("option", {}, words)));
  select.selectedIndex = choices.findIndex(([one]) => one === value);
  select.addEventListener("change", () => change(key, "PUT", { value: choices[select.selectedIndex][0] }));
  return select;
}

function areaButton(area) {
  const button = html("button", { type: "button" }, area.join() === "0,0,1,1" ? "Mark one" : "Mark again");
  onPress(button, () => (dialog.close(), startMarking()));
  return button;
}
