// Opens this device's camera, with the lens and the exposure that were chosen on it.

import { byId, html } from "./dom.js";
import { browserStorage } from "./storage.js";

const SIZE = { width: { ideal: 1920 }, height: { ideal: 1080 } };
// Chrome on Android lists its cameras last first, and so gives an extra lens, such as an ultra-wide, for the main one.
const MAIN_LENS = /\b0, facing back/;
const [video, menu, slider] = ["own-camera", "lens", "exposure"].map(byId);

// By its label, since Safari gives the cameras new ids.
let chosen = browserStorage.get("lens");
let outdated = false;

const track = () => video.srcObject?.getVideoTracks()[0];

export function startLenses() {
  menu.addEventListener("change", () => ([chosen, outdated] = [menu.value, true]));
  slider.addEventListener("input", () => {
    browserStorage.set(`exposure ${track().label}`, slider.valueAsNumber);
    expose(track());
  });
}

/** Some phones end the camera when they are locked. */
export const isOpen = () => !!video.srcObject?.active && !outdated;

/** Safari mutes the camera while a call or another app has it. */
export const isMuted = () => !!track()?.muted;

export async function openCamera() {
  outdated = false;
  const wish = chosen;
  // The lenses have no labels until one of them has been allowed.
  let opened = await open({ facingMode: "environment" });
  const lenses = (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  const lens = lenses.find(({ label }) => label === wish) ?? lenses.find(({ label }) => MAIN_LENS.test(label));
  try {
    if (lens && lens.label !== opened.label) opened = await open({ deviceId: { exact: lens.deviceId } });
  } catch (error) {
    // Or it would be tried for ever, since the menu needs an open camera.
    browserStorage.set("lens", (chosen = null));
    throw error;
  }
  browserStorage.set("lens", wish);
  menu.replaceChildren(...lenses.map(({ label }) => html("option", { value: label }, label)));
  menu.value = opened.label;
  menu.parentElement.hidden = lenses.length < 2;
  offerExposure(opened);
}

export function closeCamera() {
  track()?.stop();
  video.srcObject = null;
  menu.parentElement.hidden = slider.parentElement.hidden = true;
}

/** A phone cannot have two lenses open. */
async function open(which) {
  closeCamera();
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...SIZE, ...which } });
  return track();
}

function offerExposure(opened) {
  const { min, max, step } = opened.getCapabilities().exposureCompensation ?? {};
  if (!(max > min)) return;
  const stored = browserStorage.get(`exposure ${opened.label}`);
  Object.assign(slider, { min, max, step: step || "any", value: stored ?? opened.getSettings().exposureCompensation });
  slider.parentElement.hidden = false;
  if (stored !== null) expose(opened);
}

function expose(opened) {
  // The slider rounds, and Chrome refuses a value that is beyond the range by any amount.
  const exposureCompensation = Math.min(slider.max, Math.max(slider.min, slider.valueAsNumber));
  opened.applyConstraints({ advanced: [{ exposureCompensation }] }).catch(() => (slider.parentElement.hidden = true));
}
