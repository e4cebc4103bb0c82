// This device as the camera. Each picture is sent once the last has arrived, so none ever waits in a queue.

import { ask, keepAsking, pause, Refusal, statusOf } from "./api.js";
import { staysAwake } from "./awake.js";
import { byId, onPress, say } from "./dom.js";
import { closeCamera, isMuted, isOpen, openCamera } from "./lens.js";
import { on, state } from "./state.js";
import { tabStorage } from "./storage.js";

const [LONGEST_SIDE, QUALITY, FROZEN_MS, NOTICE_MS] = [1600, 0.85, 2000, 10_000];
/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "The camera is not allowed. Allow it in the browser's settings for this page, and try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, and try again.",
};
const FROZEN =
  "This device's camera has frozen. End any call or app that uses it. If that does not help, tap Stop and start again.";
const [video, canvas] = [byId("own-camera"), document.createElement("canvas")];

const { camera } = state;

onPress(byId("film"), start);
onPress(byId("stop-filming"), () => stop(""));
document.addEventListener("visibilitychange", () => camera.filming && document.hidden && leave("asleep"));
addEventListener("pagehide", () => camera.filming && leave("stopped"));
keepAsking(film, { wanted: () => camera.filming, failed });
// A tab that was filming goes on after a reload.
on("connected", () => {
  if (state.table?.camera && !camera.filming && tabStorage.get("filming")) start();
  tabStorage.set("filming", camera.filming);
});

export function showCamera() {
  const offer = state.failure ? null : state.table?.camera;
  byId("film").hidden = !offer || offer.filming || camera.filming;
  byId("may-lock").hidden = !camera.filming || staysAwake();
}

function start() {
  camera.filming = true;
  tabStorage.set("filming", true);
  canvas.width = canvas.height = 0;
  showStatus("Allow the camera when the browser asks.");
}

/** @param {string} why */
function stop(why) {
  camera.filming = false;
  tabStorage.set("filming", false);
  closeCamera();
  leave("stopped");
  showStatus(why);
}

async function film() {
  const began = performance.now();
  try {
    if (!isOpen()) await openCamera();
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    if (camera.filming) stop(REFUSALS[name] ?? `The camera would not start: ${message}`);
  }
  if (!camera.filming) return closeCamera();
  const live = (await nextFrame()) && !isMuted();
  if (live && isOpen()) await send();
  // Any of these may have happened meanwhile.
  if (!camera.filming) return leave("stopped");
  if (document.hidden) return leave("asleep");
  if (!isOpen()) return;
  if (!live) await leave("frozen");
  const turned = performance.now() - camera.turnedAt < NOTICE_MS;
  const words = turned
    ? "The picture has turned. Check the seats and the play area."
    : "This device is filming. Prop it over the table.";
  if (camera.filming) showStatus(live ? words : FROZEN);
  await pause(1000 / (state.table?.camera?.fps ?? 1) - (performance.now() - began));
}

/** @param {unknown} error */
function failed(error) {
  if (!camera.filming) return;
  showStatus(
    error instanceof Refusal
      ? error.message
      : "The pictures are not getting through. Check the Wi-Fi: this keeps trying.",
  );
}

/** Gives whether one came. The video's own time runs on when the camera has frozen. */
async function nextFrame() {
  let request = 0;
  const frame = new Promise((resolve) => {
    request = video.requestVideoFrameCallback(() => resolve(true));
  });
  if (video.paused) video.play().catch(() => {});
  const came = await Promise.race([frame, pause(FROZEN_MS)]);
  video.cancelVideoFrameCallback(request);
  return came;
}

async function send() {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width && canvas.width > canvas.height !== width > height) camera.turnedAt = performance.now();
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.drawImage(video, 0, 0, width, height);
  // toBlob waits for the page to be idle, which can take a second.
  const text = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
  const body = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) body[at] = text.charCodeAt(at);
  await ask("camera", { method: "POST", body, seconds: 4 }).catch((error) => {
    if (statusOf(error) !== 429) throw error; // It came too soon after the last, and the next will do.
  });
}

/** If this is lost, setsight notices the silence. @param {string} why */
const leave = (why) => ask(`camera?why=${why}`, { method: "DELETE", keepalive: true }).catch(() => {});

/** @param {string} text */
function showStatus(text) {
  say(byId("filming-words"), text);
  byId("filming").hidden = !text;
  byId("stop-filming").hidden = !camera.filming;
}
