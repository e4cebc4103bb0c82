// Aiming help: the checks of the camera's view, and the play area.

import { byId, html, onPress, say, svg } from "./dom.js";
import { layer, shade } from "./stage.js";

const SMALLEST_SIDE = 0.06;
const [stage, button] = [byId("stage"), byId("mark-area")];
const areaLayer = layer();

let configured = [0, 0, 1, 1];
let marked = null;
let start = null;

/** Outside aim mode, only what is wrong is listed. */
export function showAim({ mode, checks, area }) {
  const aiming = mode === "aim";
  const listed = checks.filter((check) => aiming || check.passed === false);
  byId("aim").hidden = !aiming && !listed.length;
  byId("checks").replaceChildren(...listed.map(checkItem));
  byId("area-tool").hidden = !aiming;
  configured = area;
  if (!aiming) setMarking(false);
  areaLayer.toggleAttribute("hidden", !aiming);
  if (!areaLayer.isConnected) stage.append(areaLayer);
  drawArea();
}

function checkItem({ name, passed, advice }) {
  if (passed === null) return html("li", { class: "unknown" }, `${name}: cannot tell yet`);
  return passed ? html("li", { class: "passed" }, `${name}: fine`) : html("li", { class: "failed" }, advice);
}

function drawArea() {
  const [left, top, right, bottom] = marked ?? configured;
  const corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
  areaLayer.replaceChildren(shade(1, 1, [corners]), svg("polygon", { class: "area", points: corners.join(" ") }));
}

function setMarking(marking) {
  marked = start = null;
  stage.classList.toggle("marking", marking);
  button.setAttribute("aria-pressed", marking);
  say(byId("area-help"), marking ? "Drag across the picture, around where the cards are dealt." : "");
  byId("area-line").hidden = true;
  drawArea();
}

function pointOf(event) {
  const box = stage.getBoundingClientRect();
  const share = (value) => Math.round(100 * Math.min(1, Math.max(0, value))) / 100;
  return [share((event.clientX - box.left) / box.width), share((event.clientY - box.top) / box.height)];
}

onPress(button, () => setMarking(!stage.classList.contains("marking")));

stage.addEventListener("pointerdown", (event) => {
  if (!stage.classList.contains("marking")) return;
  start = pointOf(event);
  stage.setPointerCapture(event.pointerId);
});

stage.addEventListener("pointermove", (event) => {
  if (!start) return;
  const [[x0, y0], [x1, y1]] = [start, pointOf(event)];
  if (Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) < SMALLEST_SIDE) return;
  marked = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
  say(byId("area-help"), "To use it, set this under [table] in the config file, and restart setsight.");
  say(byId("area-line"), `area = [${marked.map((share) => share.toFixed(2)).join(", ")}]`);
  byId("area-line").hidden = false;
  drawArea();
});

stage.addEventListener("lostpointercapture", () => (start = null));
