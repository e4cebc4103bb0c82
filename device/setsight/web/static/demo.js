// The demo: the LCD, matrix and LEDs as the server drew them, and the button that makes the players wait.

import { askJson, keepAsking, pause, tell } from "./api.js";
import { byId, html, onPress, say } from "./dom.js";
import { changed, onTable, state } from "./state.js";

const { demo } = state;
const dots = Array.from({ length: 64 }, () => html("i"));
const aiming = () => state.table?.mode === "aim";

function outdate() {
  demo.outdated = true;
}

async function fetchPanel() {
  demo.outdated = false;
  /** @type {Server.Panel} */
  const panel = await askJson("demo");
  if (changed("matrix", panel.matrix)) demo.beat = 0;
  demo.panel = panel;
  byId("lcd").src = panel.lcd;
  say(byId("pause"), panel.paused ? "Play on" : "Pause players");
  showLights(panel);
  if (aiming()) await pause(1000 * panel.beat);
}

async function animate() {
  for (; ; demo.beat++) {
    if (demo.panel) showLights(demo.panel);
    await pause(1000 * (demo.panel?.beat ?? 0.25));
  }
}

/** @param {Server.Panel} panel */
function showLights({ matrix, leds }) {
  for (const [place, dot] of dots.entries())
    dot.classList.toggle("on", matrix[demo.beat % matrix.length].includes(place));
  for (const [place, led] of [byId("green"), byId("red")].entries()) {
    const lit = leds[demo.beat % leds.length][place];
    led.classList.toggle("on", lit);
    led.setAttribute("aria-label", `The ${led.id} LED is ${lit ? "on" : "off"}`);
  }
}

byId("matrix").append(...dots);
onTable(() => {
  byId("panel").hidden = byId("pause").hidden = byId("demo-decks").hidden = !state.about?.demo;
  outdate();
});
onPress(byId("pause"), () => tell("demo/pause", { method: demo.panel?.paused ? "DELETE" : "PUT" }).then(outdate));
keepAsking(fetchPanel, { wanted: () => byId("panel").offsetParent && (demo.outdated || aiming()), failed: outdate });
animate();
