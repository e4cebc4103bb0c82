// Reading a new photo with the model, and finishing.

import { ask, pictureIn } from "../static/api.js";
import { byId, html, onFiles, onPress, say } from "../static/dom.js";
import { outline, outlined } from "./outlines.js";
import { addPictures, upload } from "./pictures.js";
import { attempt, send } from "./requests.js";
import { endWith } from "./steps.js";

const invitation = byId("trial-title").textContent;
let tried;

export function startTrial() {
  onFiles("take-trial", "trial-camera-file", read);
  onFiles("choose-trial", "trial-file", read);
  addEventListener("drop", (event) => byId("trial").hidden || read([...event.dataTransfer.files]));
  onPress(byId("learn-trial"), () => addPictures([tried]));
  onPress(byId("finish"), async () => (await attempt(byId("finish-error"), () => send("finish"))) && endWith("finished"));
}

function read([file]) {
  if (!file) return;
  attempt(byId("trial-error"), async () => {
    for (const id of ["trial-notes", "trial-picture", "trial-cards"]) byId(id).replaceChildren();
    byId("learn-trial").hidden = true;
    say(byId("trial-title"), `Reading ${file.name}…`);
    try {
      const photo = await upload("photos?hints=all", file);
      show(photo, await pictureIn(await ask(`photos/${photo.id}/picture`, { seconds: 60 })));
      tried = file;
    } catch (error) {
      say(byId("trial-title"), invitation);
      throw error;
    }
  });
}

function show({ headline, notes, board, lit }, bitmap) {
  const canvas = html("canvas", { width: bitmap.width, height: bitmap.height, role: "img", "aria-label": "Your photo" });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  const cards = board.things.map((card, place) => ({ ...card, kind: lit.includes(place) ? "in-set" : card.sure ? "" : "unsure" }));
  const figure = outlined(canvas, [board.width, board.height]);
  outline(figure, cards);
  const lines = cards.map(({ label, sure, kind }, place) => {
    const words = label ? `${label}${sure ? "" : " (unsure)"}` : "cannot be read";
    return html("li", { class: kind }, html("span", { class: "quiet" }, `${place + 1}.`), words);
  });
  const remarks = lit.length ? [`Cards ${lit.map((place) => place + 1).join(", ")} are a set.`, ...notes] : notes;
  say(byId("trial-title"), headline);
  byId("trial-notes").replaceChildren(...remarks.map((note) => html("li", {}, note)));
  byId("trial-picture").replaceChildren(figure);
  byId("trial-cards").replaceChildren(...lines);
  byId("learn-trial").hidden = false;
  scrollTo(0, 0);
}
