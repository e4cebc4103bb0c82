// The demo: the LCD, matrix and LEDs as the server drew them, and the button that makes the players wait.

import { ask, askJson, keepAsking, pause } from "./api.js";
import { byId, html, onPress, say } from "./dom.js";

const dots = Array.from({ length: 64 }, () => html("i", {}));
let panel = null;
let outdated = false;
let aiming = false;
let beat = 0;

export function startDemo() {
  byId("matrix").append(...dots);
  const wanted = () => !byId("panel").hidden && !byId("live").hidden && (outdated || aiming);
  keepAsking(fetchPanel, { wanted, failed: () => (outdated = true) });
  onPress(byId("pause"), async () => {
    await ask("demo/pause", { method: panel?.paused ? "DELETE" : "PUT" }).catch(() => {});
    outdated = true;
  });
  animate();
}

export function setDemo(isDemo) {
  byId("panel").hidden = byId("pause").hidden = !isDemo;
}

export function redrawPanel(state) {
  [outdated, aiming] = [true, state.mode === "aim"];
}

async function fetchPanel() {
  outdated = false;
  const latest = await askJson("demo");
  if (JSON.stringify(latest.matrix) !== JSON.stringify(panel?.matrix)) beat = 0;
  panel = latest;
  byId("lcd").src = panel.lcd;
  say(byId("pause"), panel.paused ? "Play on" : "Pause players");
  showLights();
  if (aiming) await pause(1000 * panel.beat);
}

async function animate() {
  for (; ; beat++) {
    if (panel) showLights();
    await pause(1000 * (panel?.beat ?? 0.25));
  }
}

function showLights() {
  const now = (frames) => frames[beat % frames.length];
  dots.forEach((dot, place) => dot.classList.toggle("on", now(panel.matrix).includes(place)));
  ["green", "red"].forEach((color, place) => {
    const on = now(panel.leds)[place];
    byId(color).classList.toggle("on", on);
    byId(color).setAttribute("aria-label", `The ${color} LED is ${on ? "on" : "off"}`);
  });
}
