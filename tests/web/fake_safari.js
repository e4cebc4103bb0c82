// Makes Chromium as poor and as strict as Safari. `safariVersion` is 15.4 or 16.4. The versions are MDN's.
(() => {
  const ADDED_AFTER_15 = [
    [AbortSignal, "timeout any"],
    [Array, "fromAsync"],
    [Array.prototype, "toReversed toSorted toSpliced with"],
    [Object, "groupBy"],
    [Map, "groupBy"],
    [Promise, "withResolvers try"],
    [Set.prototype, "union intersection difference isSubsetOf"],
    [URL, "canParse parse"],
    [Response, "json"],
    [HTMLFormElement.prototype, "requestSubmit"],
    [HTMLElement.prototype, "showPopover hidePopover"],
    [HTMLDialogElement.prototype, "requestClose"],
    [Navigator.prototype, "wakeLock"],
    [window, "OffscreenCanvas ImageCapture requestIdleCallback"],
  ];
  for (const [owner, names] of ADDED_AFTER_15) for (const name of names.split(" ")) delete owner[name];
  if (safariVersion < 16.4) return;

  // WebKit grants a first lock only during a tap. Playwright's own scripts count as one for Chromium, but not here.
  let [tapping, granted] = [false, false];
  const tap = () => {
    tapping = true;
    setTimeout(() => {
      tapping = false;
    });
  };
  addEventListener("pointerup", tap, true);
  window.locks = [];
  navigator.wakeLock = {
    async request() {
      granted ||= tapping;
      if (!granted) throw new DOMException("Permission was denied", "NotAllowedError");
      return locks[locks.push({ released: false }) - 1];
    },
  };
  navigator.audioSession = { type: "auto" };
})();
