// Shows the phone's screen, and sends the place of each button that the owner points at.

import { askJson, keepAsking, pause, reasonFor } from "../static/api.js";
import "../static/awake.js";
import { allow, byId, html, onPress, say } from "../static/dom.js";

const BUTTONS = {
  confirm: ["Confirm", "Submits the three selected cards."],
  continue: ["Continue", "Closes the message that follows a set."],
  deal: ["Deal", "Brings more cards when there is no set."],
  start: ["Start", "Begins a game from the menu."],
  restart: ["Restart", "Begins another game on the end screen."],
};
const PAUSE_MS = 400;
const PATIENCE_SECONDS = 20;
const PHONE_LOST = 410;

let shown = null;
let pointingAt = null;
let refusal = "";
let ended = "";
let changesUnderWay = 0;
// A picture that was asked for before a change would undo it on the page.
let changesBegun = 0;

const rows = Object.entries(BUTTONS).map(([name, [title, meaning]]) => {
  const state = html("p", { class: "state" });
  const point = html("button", { "aria-label": `Point out ${title}` }, "Point out");
  const forget = html("button", { "aria-label": `Forget ${title}` }, "Forget");
  onPress(point, () => beginPointing(pointingAt === name ? null : name));
  onPress(forget, () => change("button", { name, point: null }));
  const words = html("div", {}, html("h2", {}, title), html("p", { class: "quiet" }, meaning), state);
  byId("buttons").append(html("li", {}, words, forget, point));
  return { name, state, point, forget };
});

function beginPointing(name) {
  [pointingAt, refusal] = [name, ""];
  draw();
  if (name) byId("screen").scrollIntoView({ block: "nearest" });
}

async function change(path, content) {
  changesBegun++;
  changesUnderWay++;
  try {
    const body = JSON.stringify({ screenshot: shown.screenshot, ...content });
    shown = await askJson(path, { method: "PUT", body, seconds: PATIENCE_SECONDS });
    [pointingAt, refusal] = [null, ""];
  } catch (error) {
    refusal = reasonFor(error);
  }
  changesUnderWay--;
  draw();
}

function prompt() {
  if (!shown) return "Waiting for the phone's screen.";
  if (!shown.package) return "Unlock the phone and open the game, so that its cards show. No other app is shown here.";
  if (pointingAt) return `In the picture, click the words or the icon of the ${BUTTONS[pointingAt][0]} button.`;
  return "Play on the phone until a button shows. Then press Point out beside its name.";
}

function draw() {
  const text = ended || refusal || prompt();
  say(byId("prompt"), text[0].toUpperCase() + text.slice(1));
  byId("prompt").classList.toggle("refused", Boolean(refusal) && !ended);
  byId("editor").hidden = !shown || Boolean(ended);
  if (!shown) return;
  byId("screen").hidden = byId("clear-table").disabled = !shown.package;
  if (shown.package) byId("picture").src = `data:image/jpeg;base64,${shown.jpeg}`;
  byId("screen").classList.toggle("pointing", Boolean(pointingAt));
  say(byId("package"), shown.package ?? "The game is not in front");
  byId("clear-table").checked = shown.clear_table;
  for (const { name, state, point, forget } of rows) {
    const known = name in shown.buttons;
    say(
      state,
      !known ? "" : shown.buttons[name] ? "Saved, and marked in the picture." : "Saved. It is not showing now.",
    );
    point.setAttribute("aria-pressed", pointingAt === name);
    allow(point, Boolean(shown.package));
    forget.hidden = !known;
  }
  byId("marks").replaceChildren(...Object.entries(shown.buttons).flatMap(([name, at]) => (at ? [mark(name, at)] : [])));
}

function mark(name, [x, y]) {
  const element = html("span", {}, BUTTONS[name][0]);
  Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return element;
}

byId("picture").addEventListener("click", (event) => {
  if (!pointingAt) return;
  const { left, top, width, height } = event.target.getBoundingClientRect();
  const shares = [(event.clientX - left) / width, (event.clientY - top) / height];
  change("button", { name: pointingAt, point: shares.map((share) => Math.min(1, Math.max(0, share))) });
});
byId("clear-table").addEventListener("change", (event) => change("ending", { clear_table: event.target.checked }));
onPress(byId("done"), async () => {
  try {
    await askJson("done", { method: "POST" });
    ended = "All done. Close this page, and run setsight play.";
  } catch (error) {
    refusal = reasonFor(error);
  }
  draw();
});

let unreachable = false;
keepAsking(
  async () => {
    const before = changesBegun;
    const newest = await askJson("screenshot", { seconds: PATIENCE_SECONDS });
    if (unreachable) [unreachable, refusal] = [false, ""];
    if (before === changesBegun) shown = newest;
    draw();
    await pause(PAUSE_MS);
  },
  {
    wanted: () => !ended && !changesUnderWay,
    failed: (error) => {
      if (error.status === PHONE_LOST) ended = `${error.message}. Your changes are saved.`;
      else [unreachable, refusal] = [true, reasonFor(error)];
      draw();
    },
  },
);
