// Aiming help: the checks of the camera's view, and the play area.

import { ask, reasonFor } from "./api.js";
import { byId, html, onPress, say, svg } from "./dom.js";
import { layer, shade } from "./stage.js";

const SMALLEST_SIDE = 0.06;
const stage = byId("stage");
const areaLayer = layer();
areaLayer.classList.add("area-layer");

let configured = [0, 0, 1, 1];
let marked = null;
let start = null;

/** Outside aim mode, only what is wrong is listed, and the play area is drawn only if it leaves cards out. */
export function showAim({ mode, checks, area, outside }) {
  const aiming = mode === "aim";
  const listed = checks.filter((check) => aiming || check.passed === false);
  byId("aim").hidden = !aiming && !listed.length;
  byId("checks").replaceChildren(...listed.map(checkItem));
  byId("mark-area").hidden = !aiming;
  byId("outside").hidden = !outside;
  say(byId("outside-words"), outside);
  if (area.join() !== configured.join() && !start) marked = null;
  configured = area;
  areaLayer.classList.toggle("wanted", aiming || !!outside || listed.some(({ name }) => name === "Play area"));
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

export function startMarking() {
  setMarking(true);
  byId("answer").scrollIntoView();
}

function setMarking(marking) {
  marked = start = null;
  stage.classList.toggle("marking", marking);
  byId("marking").hidden = !marking;
  say(byId("area-help"), "Drag across the picture, around where the cards are dealt.");
  drawArea();
}

async function saveArea() {
  start = null;
  if (!marked) return;
  try {
    const unsaved = await (await ask("settings/table.area", { method: "PUT", body: JSON.stringify({ value: marked }) })).text();
    say(byId("area-help"), unsaved ? `In use, but not saved: ${unsaved}.` : "Saved. Only cards inside the frame are in play.");
  } catch (error) {
    say(byId("area-help"), `Not changed: ${reasonFor(error)}`);
    marked = null;
  }
  drawArea();
}

function pointOf(event) {
  const box = stage.getBoundingClientRect();
  const share = (value) => Math.round(100 * Math.min(1, Math.max(0, value))) / 100;
  return [share((event.clientX - box.left) / box.width), share((event.clientY - box.top) / box.height)];
}

for (const id of ["mark-area", "mark-again"]) onPress(byId(id), startMarking);
addEventListener("connected", () => setMarking(stage.classList.contains("marking")));
onPress(byId("stop-marking"), () => setMarking(false));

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
  drawArea();
});

stage.addEventListener("lostpointercapture", saveArea);
