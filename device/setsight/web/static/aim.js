// Aiming help: the checks of the camera's view, and the play area.

/** @import { Point } from "./state.js" */
import { ask, reasonFor } from "./api.js";
import { byId, html, onPress, say, svg } from "./dom.js";
import { allowPointing, onKeyPoint, pointOf } from "./pointing.js";
import { layer, shade } from "./stage.js";
import { changed, on, onTable, state } from "./state.js";

const SMALLEST_SIDE = 0.06;
const stage = byId("stage");
const areaLayer = layer();
areaLayer.classList.add("area-layer");

// Outside aim mode, only what is wrong is listed, and the play area is drawn only if it leaves cards out.
onTable(({ mode, checks, area, outside }) => {
  const aiming = mode === "aim";
  const listed = checks.filter((check) => aiming || check.passed === false);
  byId("aim").hidden = !aiming && !listed.length;
  byId("checks").replaceChildren(...listed.map(checkItem));
  byId("mark-area").hidden = !aiming;
  byId("outside").hidden = !outside;
  say(byId("outside-words"), outside);
  if (changed("area", area) && !state.area.start) state.area = {};
  areaLayer.classList.toggle("wanted", aiming || !!outside || listed.some(({ name }) => name === "Play area"));
  if (!areaLayer.isConnected) stage.append(areaLayer);
  drawArea();
});

/** @param {Server.Check} check */
function checkItem({ name, passed, advice }) {
  if (passed === null) return html("li", { class: "unknown" }, `${name}: cannot tell yet`);
  return passed ? html("li", { class: "passed" }, `${name}: fine`) : html("li", { class: "failed" }, advice);
}

function drawArea() {
  const [left, top, right, bottom] = state.area.marked ?? state.table?.area ?? [0, 0, 1, 1];
  const points = `${left},${top} ${right},${top} ${right},${bottom} ${left},${bottom}`;
  areaLayer.replaceChildren(shade(1, 1, [points]), svg("polygon", { class: "area", points }));
}

export function startMarking() {
  setMarking(true);
  stage.focus();
  byId("answer").scrollIntoView();
}

/** @param {boolean} marking */
function setMarking(marking) {
  state.area = {};
  allowPointing(stage, marking ? "Point at two opposite corners of the play area." : null);
  byId("marking").hidden = !marking;
  say(byId("area-help"), "Drag across the picture, around where the cards are dealt.");
  drawArea();
}

/** @param {Point} point */
function stretchTo(point) {
  if (!state.area.start) return;
  const [x0, y0, x1, y1] = [...state.area.start, ...point].map((share) => Math.round(100 * share) / 100);
  if (Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) < SMALLEST_SIDE) return;
  state.area.marked = [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];
  drawArea();
}

async function saveArea() {
  const value = state.area.marked;
  state.area.start = undefined;
  if (!value) return;
  try {
    const unsaved = await (await ask("settings/table.area", { method: "PUT", json: { value } })).text();
    const words = unsaved ? `In use, but not saved: ${unsaved}.` : "Saved. Only cards inside the frame are in play.";
    say(byId("area-help"), words);
  } catch (error) {
    say(byId("area-help"), `Not changed: ${reasonFor(error)}`);
    state.area = {};
  }
  drawArea();
}

on("connected", () => setMarking(!byId("marking").hidden));
onPress(byId("mark-area"), startMarking);
onPress(byId("mark-again"), startMarking);
onPress(byId("stop-marking"), () => setMarking(false));
stage.addEventListener("pointerdown", (event) => {
  if (byId("marking").hidden) return;
  state.area.start = pointOf(stage, event);
  stage.setPointerCapture(event.pointerId);
});
stage.addEventListener("pointermove", (event) => event.buttons && stretchTo(pointOf(stage, event)));
stage.addEventListener("lostpointercapture", saveArea);
onKeyPoint(stage, (point) => {
  stretchTo(point);
  if (state.area.start) return saveArea();
  state.area.start = point;
  say(byId("area-help"), "Now move the cross to the opposite corner, and press Enter.");
});
