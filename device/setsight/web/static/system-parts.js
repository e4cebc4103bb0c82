// The camera's switch, and the parts on the Pi's pins.

import { ask, sendJson } from "./api.js";
import { actions, html, problem, quiet } from "./dom.js";
import { restarting, Section } from "./section.js";

/** @type {Record<string, string>} */
const PARTS = { leds: "Green and red LEDs", buttons: "Buttons", lcd: "LCD", matrix: "LED matrix", buzzer: "Buzzer" };

/** @type {Section<Server.Camera>} */
export const camera = new Section("Camera", "system/camera", ({ on, unsaved }) => [
  html("p", {}, on ? "The camera is on." : "The camera is off, and stays off after a restart."),
  unsaved && problem(`${unsaved}.`),
  camera.button(on ? "Turn the camera off" : "Turn the camera on", async () => {
    await restarting(() => sendJson("system/camera", "PUT", { on: !on }));
  }),
]);

/** @type {Section<Server.Parts>} */
export const parts = new Section("Parts", "system/parts", ({ parts: chosen, pattern, trouble }) => {
  const boxes = Object.keys(PARTS).map((value) =>
    Object.assign(html("input", { type: "checkbox", value }), { checked: chosen.includes(value) }),
  );
  const save = async () => {
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
    await restarting(() => sendJson("system/parts", "PUT", { parts: ticked }));
    return "Saved.";
  };
  const showPattern = async () => {
    parts.tell("Watch the panel now.");
    await restarting(() => ask("system/pattern", { method: "POST" }));
    return "";
  };
  return [
    quiet("Tick what is wired to the Pi's pins."),
    html("div", { class: "ticks" }, ...boxes.map((box) => html("label", {}, box, PARTS[box.value]))),
    actions(
      parts.button("Save the parts", save),
      chosen.length > 0 && parts.button("Show a test pattern", showPattern),
    ),
    pattern && html("p", {}, `${pattern} If not, check that part's wires.`),
    trouble && problem(trouble),
  ];
});
