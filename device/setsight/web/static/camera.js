// This device as the camera. Each picture is sent once the last has arrived, so none ever waits in a queue.

import { ask, keepAsking, pause, Refusal } from "./api.js";
import { staysAwake } from "./awake.js";
import { byId, onPress, say } from "./dom.js";
import { closeCamera, isMuted, isOpen, openCamera, startLenses } from "./lens.js";
import { tabStorage } from "./storage.js";

const [LONGEST_SIDE, QUALITY, FROZEN_MS, NOTICE_MS] = [1600, 0.85, 2000, 10_000];
const REFUSALS = {
  NotAllowedError: "The camera is not allowed. Allow it in the browser's settings for this page, and try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, and try again.",
};
const FROZEN = "This device's camera has frozen. End any call or app that uses it. If that does not help, tap Stop and start again.";
const [video, canvas] = [byId("own-camera"), document.createElement("canvas")];

let offer = null;
let filming = false;
let turnedAt = -Infinity;

export function startCamera() {
  startLenses();
  onPress(byId("film"), start);
  onPress(byId("stop-filming"), () => stop(""));
  document.addEventListener("visibilitychange", () => filming && document.hidden && leave("asleep"));
  addEventListener("pagehide", () => filming && leave("stopped"));
  keepAsking(film, { wanted: () => filming, failed });
}

/** A tab that was filming goes on after a reload. */
export function resumeFilming(latest) {
  offer = latest ?? offer;
  if (latest && !filming && tabStorage.get("filming")) start();
  tabStorage.set("filming", filming);
}

/** `latest` is null unless setsight can use a browser's camera, and is within reach. */
export function showCamera(latest) {
  offer = latest ?? offer;
  byId("film").hidden = !latest || latest.filming || filming;
  byId("may-lock").hidden = !filming || staysAwake();
}

function start() {
  tabStorage.set("filming", (filming = true));
  canvas.width = canvas.height = 0;
  showStatus("Allow the camera when the browser asks.");
}

function stop(why) {
  tabStorage.set("filming", (filming = false));
  closeCamera();
  leave("stopped");
  showStatus(why);
}

async function film() {
  const began = performance.now();
  try {
    if (!isOpen()) await openCamera();
  } catch (error) {
    if (filming) stop(REFUSALS[error.name] ?? `The camera would not start: ${error.message}`);
  }
  if (!filming) return closeCamera();
  const live = (await nextFrame()) && !isMuted();
  if (live && isOpen()) await send();
  // Any of these may have happened meanwhile.
  if (!filming) return leave("stopped");
  if (document.hidden) return leave("asleep");
  if (!isOpen()) return;
  if (!live) await leave("frozen");
  const turned = performance.now() - turnedAt < NOTICE_MS;
  const words = turned ? "The picture has turned. Check the seats and the play area." : "This device is filming. Prop it over the table.";
  if (filming) showStatus(live ? words : FROZEN);
  await pause(1000 / offer.fps - (performance.now() - began));
}

function failed(error) {
  if (!filming) return;
  showStatus(error instanceof Refusal ? error.message : "The pictures are not getting through. Check the Wi-Fi: this keeps trying.");
}

/** Gives whether one came. The video's own time runs on when the camera has frozen. */
async function nextFrame() {
  let request;
  const frame = new Promise((resolve) => (request = video.requestVideoFrameCallback(() => resolve(true))));
  if (video.paused) video.play().catch(() => {});
  const came = await Promise.race([frame, pause(FROZEN_MS)]);
  video.cancelVideoFrameCallback(request);
  return came;
}

async function send() {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width && canvas.width > canvas.height !== width > height) turnedAt = performance.now();
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(video, 0, 0, width, height);
  // toBlob waits for the page to be idle, which can take a second.
  const text = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
  const body = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) body[at] = text.charCodeAt(at);
  await ask("camera", { method: "POST", body, seconds: 4 }).catch((error) => {
    if (error.status !== 429) throw error; // It came too soon after the last, and the next will do.
  });
}

// If this is lost, setsight notices the silence.
const leave = (why) => ask(`camera?why=${why}`, { method: "DELETE", keepalive: true }).catch(() => {});

function showStatus(text) {
  say(byId("filming-words"), text);
  byId("filming").hidden = !text;
  byId("stop-filming").hidden = !filming;
}
