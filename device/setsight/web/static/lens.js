// Opens this device's camera, with the lens and the exposure that were chosen on it.

import { byId, html } from "./dom.js";
import { state } from "./state.js";
import { browserStorage } from "./storage.js";

const SIZE = { width: { ideal: 1920 }, height: { ideal: 1080 } };
// Chrome on Android lists its cameras last first, and so gives an extra lens, such as an ultra-wide, for the main one.
const MAIN_LENS = /\b0, facing back/;
const [video, menu, slider] = [byId("own-camera"), byId("lens"), byId("exposure")];

const stream = () => /** @type {MediaStream | null} */ (video.srcObject);
const track = () => stream()?.getVideoTracks()[0];

menu.addEventListener("change", () => {
  state.camera.lens = menu.value;
  state.camera.lensChanged = true;
});
slider.addEventListener("input", () => {
  browserStorage.set(`exposure ${track()?.label}`, slider.valueAsNumber);
  expose();
});

/** Some phones end the camera when they are locked. */
export const isOpen = () => !!stream()?.active && !state.camera.lensChanged;

/** Safari mutes the camera while a call or another app has it. */
export const isMuted = () => !!track()?.muted;

export async function openCamera() {
  state.camera.lensChanged = false;
  const wish = state.camera.lens || browserStorage.get("lens");
  // The lenses have no labels until one of them has been allowed.
  let opened = await open({ facingMode: "environment" });
  const lenses = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const lens = lenses.find(({ label }) => label === wish) ?? lenses.find(({ label }) => MAIN_LENS.test(label));
  try {
    if (lens && lens.label !== opened.label) opened = await open({ deviceId: { exact: lens.deviceId } });
  } catch (error) {
    // Or it would be tried for ever, since the menu needs an open camera.
    state.camera.lens = "";
    browserStorage.set("lens", null);
    throw error;
  }
  browserStorage.set("lens", wish);
  menu.replaceChildren(...lenses.map(({ label }) => html("option", { value: label }, label)));
  menu.value = opened.label;
  byId("lens-label").hidden = lenses.length < 2;
  offerExposure(opened);
}

export function closeCamera() {
  track()?.stop();
  video.srcObject = null;
  byId("lens-label").hidden = byId("exposure-label").hidden = true;
}

/** A phone cannot have two lenses open. @param {MediaTrackConstraints} which */
async function open(which) {
  closeCamera();
  const opened = await navigator.mediaDevices.getUserMedia({ video: { ...SIZE, ...which } });
  video.srcObject = opened;
  return opened.getVideoTracks()[0];
}

/** @param {MediaStreamTrack} opened */
function offerExposure(opened) {
  // Only Chrome has this setting, so TypeScript does not know it. Firefox before 132 cannot even be asked.
  /** @type {Record<string, any>[]} */
  const [able, set] = [opened.getCapabilities?.() ?? {}, opened.getSettings()];
  const { min, max, step } = able.exposureCompensation ?? {};
  if (!(max > min)) return;
  const stored = browserStorage.get(`exposure ${opened.label}`);
  Object.assign(slider, { min, max, step: step || "any", value: stored ?? set.exposureCompensation });
  byId("exposure-label").hidden = false;
  if (stored !== null) expose();
}

async function expose() {
  // The slider rounds, and Chrome refuses a value that is beyond the range by any amount.
  const exposureCompensation = Math.min(Number(slider.max), Math.max(Number(slider.min), slider.valueAsNumber));
  try {
    await track()?.applyConstraints({ advanced: [/** @type {{}} */ ({ exposureCompensation })] });
  } catch {
    byId("exposure-label").hidden = true;
  }
}
