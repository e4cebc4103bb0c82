// Chimes, since the players watch the cards and not the screen.

import { byId } from "./dom.js";
import { onTable, state } from "./state.js";

const box = byId("sound");

// What had sounded before the page opened is not played.
onTable(({ match: { sound, scores } }) => {
  // Until someone says otherwise, there is sound in a game with players.
  if (!box.classList.contains("chosen")) box.checked = scores.length > 0;
  chooseAudioSession();
  const { played } = state.sound;
  if (sound && played !== undefined && sound.id !== played) play(sound.notes, sound.rest);
  state.sound.played = sound?.id ?? played ?? "";
});

/** An iPhone's silent switch mutes a page unless it asks for playback, which also stops any music on that phone. */
function chooseAudioSession() {
  if ("audioSession" in navigator) Object(navigator.audioSession).type = box.checked ? "playback" : "auto";
}

function wakeAudio() {
  state.sound.audio ??= new AudioContext();
  state.sound.audio.resume();
}

/** @param {Server.Sound["notes"]} notes */
function play(notes, rest = 0) {
  const { audio } = state.sound;
  if (!audio || !box.checked) return;
  let start = audio.currentTime;
  for (const [frequency, seconds] of notes) {
    const [tone, volume] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    const end = start + seconds + rest;
    volume.gain.setValueAtTime(0.5, start).exponentialRampToValueAtTime(0.02, end);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
    start = end;
  }
}

// A browser allows sound only once someone has touched the page.
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, wakeAudio);
box.addEventListener("change", () => {
  chooseAudioSession();
  wakeAudio();
  play([[880, 0.1]]);
});
