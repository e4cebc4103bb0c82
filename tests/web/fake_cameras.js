// An Android phone's cameras, each of which films one colour. `phone` lets a test freeze or mute the one that is open.
(() => {
  if (!isSecureContext) return; // A blank page has no cameras.
  // Chromium lists them last first. Safari gives them new ids at each load.
  const lenses = [
    { label: "camera2 3, facing back", broken: true },
    { label: "camera2 2, facing back", color: "#f00" },
    { label: "camera2 1, facing front", color: "#0f0" },
    { label: "camera2 0, facing back", color: "#00f", exposure: { min: -2, max: 2, step: 0.10000000149011612 } },
  ].map((lens) => ({ ...lens, deviceId: `${Math.random()}` }));
  const phone = { frozen: false, muted: false, exposure: 0, track: null };
  window.phone = phone;
  const refusal = (name) => new DOMException(name, name);

  navigator.mediaDevices.enumerateDevices = async () =>
    phone.track
      ? lenses.map(({ label, deviceId }) => ({ kind: "videoinput", label, deviceId }))
      : [{ kind: "videoinput", label: "", deviceId: "" }];

  navigator.mediaDevices.getUserMedia = async ({ video }) => {
    const lens = video.deviceId ? lenses.find(({ deviceId }) => deviceId === video.deviceId.exact) : lenses[1];
    await new Promise((resolve) => setTimeout(resolve, 50));
    if (!lens) throw refusal("OverconstrainedError");
    if (lens.broken || phone.track?.readyState === "live") throw refusal("NotReadableError");
    const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
    const [paint, stream] = [canvas.getContext("2d"), canvas.captureStream()];
    setInterval(() => {
      paint.fillStyle = phone.muted ? "#000" : lens.color;
      if (!phone.frozen) paint.fillRect(0, 0, 320, 240);
    }, 40);
    phone.exposure = 0;
    phone.track = Object.defineProperties(stream.getVideoTracks()[0], {
      label: { value: lens.label },
      muted: { get: () => phone.muted },
      getCapabilities: { value: () => (lens.exposure ? { exposureCompensation: lens.exposure } : {}) },
      getSettings: { value: () => (lens.exposure ? { exposureCompensation: phone.exposure } : {}) },
      applyConstraints: {
        async value({ advanced: [{ exposureCompensation: wanted }], ...others }) {
          const fits = wanted >= lens.exposure?.min && wanted <= lens.exposure?.max;
          if (!fits || Object.keys(others).length) throw refusal("OverconstrainedError");
          phone.exposure = wanted;
        },
      },
    });
    return stream;
  };

  // As in WebKit, a stream's time is the clock's, whether or not frames come.
  Object.defineProperty(HTMLVideoElement.prototype, "currentTime", { get: () => performance.now() / 1000 });
})();
