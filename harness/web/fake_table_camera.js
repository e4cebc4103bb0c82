// A browser's camera that shows whatever picture the test has laid under it.

const [canvas, picture] = [document.createElement("canvas"), new Image()];
setInterval(() => picture.naturalWidth && canvas.getContext("2d").drawImage(picture, 0, 0), 100);

window.layOut = async (jpeg) => {
  picture.src = `data:image/jpeg;base64,${jpeg}`;
  await picture.decode();
  if (canvas.width !== picture.width) Object.assign(canvas, { width: picture.width, height: picture.height });
};
navigator.mediaDevices.getUserMedia = async () => canvas.captureStream(10);
