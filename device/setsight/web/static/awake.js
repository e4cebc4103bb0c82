// Keeps the screen on, since people look at their cards and a locked phone stops sending pictures.

let lock = null;

export function startKeepingAwake() {
  // Safari grants the first lock only during a tap. Every browser lets go of it when the page is out of view.
  for (const event of ["pointerup", "click", "keydown", "visibilitychange"]) document.addEventListener(event, request);
  request();
}

export const staysAwake = () => lock?.released === false;

async function request() {
  if (document.hidden || staysAwake()) return;
  lock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? lock;
}
