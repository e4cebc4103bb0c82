// The dialog for the settings that outlast a restart. Each change takes effect at once.

import { startMarking } from "./aim.js";
import { askJson, reasonFor, tell } from "./api.js";
import { button, byId, html, onPress, quiet, redraw, say } from "./dom.js";
import { on, state } from "./state.js";

/** @type {Record<string, string>} */
const ORIGINS = {
  option: "Set on the command line",
  page: "Set here",
  config: "From the config file",
  default: "The default",
};
/** @type {Record<string, [string, Record<string, unknown>]>} Each one's title, and its values by their words. */
const ROWS = {
  "table.area": ["Play area", {}],
  "table.players": ["The players' side", { Bottom: "bottom", Top: "top", Left: "left", Right: "right" }],
  "panel.mode": ["Mode to start in", { "Show sets": "show", "Hints only": "hint", Referee: "referee" }],
  "game.rules": ["Cards", { "All 81": "standard", Junior: "junior" }],
  model: ["Model", {}],
  "camera.mains_hz": ["Mains frequency", { "50 Hz": 50, "60 Hz": 60, Ignore: 0 }],
  "panel.sound": ["Sound, everywhere", { On: true, Off: false }],
};
/** @type {Record<string, string>} */
const NEW_GAME = {
  "game.rules": "Other rules start a new game. Go on?",
  model: "Another deck starts a new game. Go on?",
};
const dialog = byId("settings");

/** @param {string | null} [refusal] */
async function show(refusal) {
  let trouble;
  try {
    state.settings = /** @type {Server.Settings} */ (await askJson("settings"));
    trouble = state.settings.trouble;
  } catch (error) {
    trouble = reasonFor(error);
  }
  say(byId("settings-error"), refusal ? `Not changed: ${refusal}` : trouble);
  if (!state.settings) return;
  // Even with no news, so that a menu never keeps a choice that did not get through.
  const { settings, models } = state.settings;
  const rows = Object.keys(ROWS).map((key) => row(key, settings[key], models));
  redraw(byId("settings-list"), rows);
}

/** @param {string} key @param {string} method @param {unknown} [json] */
async function change(key, method, json) {
  const agreed = !NEW_GAME[key] || confirm(NEW_GAME[key]);
  show(agreed ? await tell(`settings/${key}`, { method, json }) : null);
}

/** @param {string} key @param {Server.Setting} setting @param {string[]} models */
function row(key, { value, origin, saved }, models) {
  const [title, listed] = ROWS[key];
  const choices = key === "model" ? Object.fromEntries([...models, value].map((name) => [name, name])) : listed;
  const control = key === "table.area" ? areaButton(value) : menu(key, value, choices);
  Object.assign(control, { id: `setting-${key}`, disabled: origin === "option" });
  const source = quiet(ORIGINS[origin] + (saved ? "" : ", but not saved"));
  const words = html("div", {}, html("label", { for: control.id }, title), source);
  const reset = button("Reset", () => change(key, "DELETE"), { "aria-label": `Reset: ${title}` });
  return html("li", {}, words, origin === "page" && reset, control);
}

/** @param {string} key @param {unknown} value @param {Record<string, unknown>} choices */
function menu(key, value, choices) {
  const values = Object.values(choices);
  const select = html("select", {}, ...Object.keys(choices).map((words) => html("option", {}, words)));
  select.selectedIndex = values.indexOf(value);
  select.addEventListener("change", () => change(key, "PUT", { value: values[select.selectedIndex] }));
  return select;
}

/** @param {number[]} area */
const areaButton = (area) =>
  button(area.join() === "0,0,1,1" ? "Mark one" : "Mark again", () => {
    dialog.close();
    startMarking();
  });

onPress(byId("open-settings"), () => show().then(() => dialog.showModal()));
on("connected", () => dialog.open && show());
