// Chimes, since the players watch the cards and not the screen.

import { byId } from "./dom.js";

let audio = null;
let played;

export function startSound() {
  // A browser allows sound only once someone has touched the page.
  for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, wakeAudio);
  byId("sound").addEventListener("change", () => (chooseAudioSession(), wakeAudio(), play({ notes: [[880, 0.1]], rest: 0 })));
}

/** What had sounded before the page opened is not played. */
export function hear({ sound, scores }) {
  // Until someone says otherwise, there is sound in a game with players.
  if (!byId("sound").classList.contains("chosen")) byId("sound").checked = scores.length > 0;
  chooseAudioSession();
  if (sound && played !== undefined && sound.id !== played) play(sound);
  played = sound?.id ?? played ?? null;
}

/** An iPhone's silent switch mutes a page unless it asks for playback, which also stops any music on that phone. */
function chooseAudioSession() {
  if (navigator.audioSession) navigator.audioSession.type = byId("sound").checked ? "playback" : "auto";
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
