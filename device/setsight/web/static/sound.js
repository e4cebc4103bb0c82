// Chimes, since the players watch the cards and not the screen; and a screen that stays awake meanwhile.

import { byId } from "./dom.js";

let audio = null;
let played;
let wakeLock = null;

export function startSound() {
  // A browser allows sound only once someone has touched the page.
  for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, wakeAudio);
  byId("sound").addEventListener("change", () => (wakeAudio(), play({ notes: [[880, 0.1]], rest: 0 })));
  document.addEventListener("visibilitychange", keepAwake);
}

/** What had sounded before the page opened is not played. */
export function hear({ sound, scores }) {
  // Until someone says otherwise, there is sound in a game with players.
  if (!byId("sound").classList.contains("chosen")) byId("sound").checked = scores.length > 0;
  if (sound && played !== undefined && sound.id !== played) play(sound);
  played = sound?.id ?? played ?? null;
  keepAwake();
}

function wakeAudio() {
  (audio ??= new AudioContext()).resume();
}

function play({ notes, rest }) {
  if (!audio || !byId("sound").checked) return;
  let start = audio.currentTime;
  for (const [frequency, seconds] of notes) {
    const [tone, volume] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.5, start).exponentialRampToValueAtTime(0.02, start + seconds + rest);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop((start += seconds + rest));
  }
}

/** The browser lets go of the lock whenever the page is out of view. */
async function keepAwake() {
  if (document.hidden || wakeLock?.released === false) return;
  wakeLock = { released: false };
  wakeLock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? null;
}
