// This device as the camera. Each picture is sent once the last has arrived, so none ever waits in a queue.

import { ask, pause, Refusal } from "./api.js";
import { byId, onPress, say } from "./dom.js";

const [LONGEST_SIDE, QUALITY, RETRY_MS, NOTICE_MS] = [1600, 0.85, 1000, 10_000];
const WISHES = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
const REFUSALS = {
  NotAllowedError: "The camera is not allowed. Allow it in the browser's settings for this page, and try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, and try again.",
};
const [video, canvas] = [byId("own-camera"), document.createElement("canvas")];

let offer = null;
let filming = false;
let turnedAt = -Infinity;
let sentTime = null;

export function startCamera() {
  onPress(byId("film"), start);
  onPress(byId("stop-filming"), () => stop(""));
  document.addEventListener("visibilitychange", () => filming && document.hidden && leave("?asleep"));
}

/** `latest` is null unless setsight can use a browser's camera, and is within reach. */
export function showCamera(latest) {
  offer = latest ?? offer;
  const free = !!latest && !latest.filming && !filming;
  // A browser lends its camera only to a secure page.
  const port = free && !isSecureContext && latest.https_port;
  byId("film").hidden = !(free && isSecureContext);
  byId("secure-way").hidden = !port;
  if (port) byId("to-secure").href = `https://${location.hostname}:${port}/`;
}

async function start() {
  if (filming) return;
  filming = true;
  canvas.width = canvas.height = 0;
  showStatus("Allow the camera when the browser asks.");
  while (filming) {
    const began = performance.now();
    const sent = document.hidden || (await attempt());
    await pause(sent ? 1000 / offer.fps - (performance.now() - began) : RETRY_MS);
  }
}

/** Gives false if it should be left a while before the next. */
async function attempt() {
  try {
    // Some phones end the camera when they are locked.
    if (!video.srcObject?.active) await openCamera();
  } catch (error) {
    stop(REFUSALS[error.name] ?? `The camera would not start: ${error.message}`);
  }
  try {
    if (filming) await send();
    return true;
  } catch (error) {
    if (error.status === 429) return true;
    showStatus(error instanceof Refusal ? error.message : "The pictures are not getting through. Check the Wi-Fi: this keeps trying.");
    return false;
  }
}

async function openCamera() {
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WISHES });
  if (!filming) stop("");
}

async function send() {
  if (video.paused) await video.play();
  // A frozen picture must not pass for the table.
  if (!video.videoWidth || video.currentTime === sentTime) return;
  sentTime = video.currentTime;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width && canvas.width > canvas.height !== width > height) turnedAt = performance.now();
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(video, 0, 0, width, height);
  // toBlob waits for the page to be idle, which can take a second.
  const text = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
  const body = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) body[at] = text.charCodeAt(at);
  await ask("camera", { method: "POST", body, seconds: 4 });
  if (!filming || document.hidden) return leave(filming ? "?asleep" : "");
  const turned = performance.now() - turnedAt < NOTICE_MS;
  showStatus(turned ? "The picture has turned. Check the seats and the play area." : "This device is filming. Prop it over the table.");
}

function stop(why) {
  filming = false;
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
  leave("");
  showStatus(why);
}

// If this is lost, setsight notices the silence.
const leave = (query) => ask(`camera${query}`, { method: "DELETE" }).catch(() => {});

function showStatus(text) {
  say(byId("filming-words"), text);
  byId("filming").hidden = !text;
  byId("stop-filming").hidden = !filming;
}
