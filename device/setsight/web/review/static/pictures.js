// Adding pictures, marking a card that was missed, and dropping a picture.

import { Refusal, sendFile } from "../static/api.js";
import { byId, html, onFiles, onPress, say } from "../static/dom.js";
import { cardOf, edit, reloadLesson } from "./labelling.js";
import { counted } from "./labels.js";
import { outline, outlined } from "./outlines.js";
import { attempt, causeOf, send, settle } from "./requests.js";
import { goTo } from "./steps.js";

// Kept between changes, since no picture may be cached.
const tiles = new Map();
const waiting = [];
let listed;
let marking = null;

export function startPictures(first) {
  show(first);
  onFiles("take", "camera-file", addPictures);
  onFiles("choose", "picture-files", addPictures);
  byId("photos").addEventListener("shown", () => show(listed));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (byId("trial").hidden) addPictures([...event.dataTransfer.files]);
  });
  addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
}

export const upload = (path, file) => sendFile(path, file, listed.largest_upload);

/** One at a time. More may be chosen meanwhile. */
export async function addPictures(files) {
  if (!files.length) return;
  goTo("photos");
  if (waiting.push(...files) > files.length) return;
  byId("not-added").replaceChildren();
  byId("not-added").hidden = true;
  byId("uploading").hidden = false;
  for (; waiting.length; waiting.shift()) {
    const more = waiting.length > 1 ? `, with ${waiting.length - 1} more to come` : "";
    say(byId("uploading"), `Finding the cards in ${waiting[0].name}${more}…`);
    await add(waiting[0]);
  }
  byId("uploading").hidden = true;
}

async function add(file) {
  try {
    const answer = await upload(`pictures?name=${encodeURIComponent(file.name)}`, file);
    await adopt(answer);
    if (answer.known) throw new Refusal("this picture is here already");
  } catch (error) {
    byId("not-added").append(html("li", {}, `${file.name}: ${causeOf(error)}`));
    byId("not-added").hidden = false;
  }
}

async function adopt(answer) {
  await reloadLesson();
  show(answer);
}

function show(answer) {
  listed = answer;
  const kept = listed.pictures.filter((picture) => !picture.dropped);
  const cards = kept.reduce((sum, picture) => sum + picture.cards.length, listed.cards_without_picture);
  for (const picture of listed.pictures) {
    if (!tiles.has(picture.id)) byId("pictures").prepend(tiles.set(picture.id, makeTile(picture)).get(picture.id).element);
    tiles.get(picture.id).show(picture);
  }
  byId("how-to-photograph").hidden = byId("pictures").children.length > 0;
  byId("photos-bar").hidden = !cards;
  say(byId("photo-count"), `${counted(cards, "card")} from ${counted(kept.length, "picture")}`);
  byId("from-phone").hidden = !listed.phone_command || matchMedia("(pointer: coarse)").matches;
  say(byId("from-phone").querySelector("code"), listed.phone_command);
  byId("without-picture").hidden = !listed.cards_without_picture;
  const older = counted(listed.cards_without_picture, "card");
  say(byId("without-picture"), `${older} came from pictures that were not kept. They count all the same.`);
}

function makeTile({ id, name, size }) {
  const figure = outlined(html("img", { loading: "lazy", src: `pictures/${id}`, alt: name }), size);
  const [count, note] = [html("span", {}), html("p", { class: "quiet", role: "status" })];
  const [mark, drop] = [html("button", {}, "Mark a missed card"), html("button", {})];
  const error = html("p", { class: "error", role: "alert", hidden: "" });
  const title = html("h2", {}, count, html("span", { class: "name quiet" }, name));
  const element = html("li", { class: "box" }, title, figure, note, error, html("div", { class: "actions" }, mark, drop));
  let dropped;

  const change = (part, body, method) =>
    attempt(error, async () => {
      const answer = await send(`pictures/${id}/${part}`, body, method);
      marking = null;
      await adopt(answer);
      settle();
    });

  onPress(drop, () => change("dropped", {}, dropped ? "DELETE" : "PUT"));
  onPress(mark, () => {
    marking = marking === id ? null : id;
    show(listed);
  });
  figure.addEventListener("click", ({ target, clientX, clientY }) => {
    const { left, top, width, height } = figure.getBoundingClientRect();
    const crop = target.closest("g")?.dataset.id;
    if (marking === id) change("cards", { x: (clientX - left) / width, y: (clientY - top) / height });
    else if (cardOf(crop)) edit(crop);
  });

  function showPicture(picture) {
    dropped = picture.dropped;
    element.classList.toggle("dropped", dropped);
    element.classList.toggle("marking", marking === id);
    mark.hidden = dropped;
    mark.setAttribute("aria-pressed", marking === id);
    say(drop, dropped ? "Bring it back" : "Drop picture");
    say(count, dropped ? "Dropped" : counted(picture.cards.length, "card"));
    const advice = picture.cards.length || dropped ? "" : `No card was found. ${listed.advice}.`;
    say(note, marking === id ? "Tap the middle of the card that has no outline." : advice);
    note.hidden = !note.textContent;
    const cards = picture.cards.map(({ id, corners }) => ({
      id,
      corners: corners.map(([x, y]) => [x * size[0], y * size[1]]),
      kind: cardOf(id)?.label ? "" : "rejected",
    }));
    outline(figure, dropped ? [] : cards);
  }

  return { element, show: showPicture };
}
