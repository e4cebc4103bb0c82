// Shuts the Pi down, or restarts it.

import { sendJson } from "./api.js";
import { actions, quiet } from "./dom.js";
import { Section } from "./section.js";
import { on } from "./state.js";

/** @param {string} action @param {string} news */
async function order(action, news) {
  await sendJson(`system/power/${action}`, "POST");
  return news;
}

const shutDown = () =>
  order("off", "The Pi is shutting down. Unplug it when the small light on its board has stopped flashing.");
const restart = () => order("restart", "The Pi is restarting. This page comes back in a minute or two.");

/** @type {Section<unknown>} */
export const power = new Section("Power", "system/power", () => [
  quiet("Shut the Pi down before you unplug it, or its card may be damaged."),
  actions(
    power.button("Shut down", shutDown, "Shut the Pi down?"),
    power.button("Restart", restart, "Restart the Pi?"),
  ),
]);

on("connected", () => power.tell(""));
