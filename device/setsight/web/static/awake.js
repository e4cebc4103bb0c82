// Keeps the screen on, since people look at their cards and a locked phone stops sending pictures.

import { state } from "./state.js";

export const staysAwake = () => state.wakeLock?.released === false;

async function request() {
  if (document.hidden || staysAwake()) return;
  state.wakeLock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? state.wakeLock;
}

// Safari grants the first lock only during a tap. Every browser lets go of it when the page is out of view.
for (const event of ["pointerup", "click", "keydown", "visibilitychange"]) document.addEventListener(event, request);
request();
