// Starting and watching the training, and what came of it.

import { keepAsking, pause } from "../static/api.js";
import { byId, html, onPress, say } from "../static/dom.js";
import { cardOf, edit, lesson } from "./labelling.js";
import { TITLES, counted, spoken } from "./labels.js";
import { ENOUGH } from "./progress.js";
import { attempt, causeOf, complain, get, send, settle } from "./requests.js";
import { goTo } from "./steps.js";

const POLL_MS = 700;
const STAGES = { Training: "Learning your cards", Calibrating: "Checking how sure it can be" };

let status;

export function startTraining(first) {
  show(first);
  document.title = byId("title").textContent = `Teach setsight: ${first.name}`;
  for (const button of ["start", "retry"]) onPress(byId(button), () => train());
  onPress(byId("force"), () => train(true));
  onPress(byId("stop"), () => ask(() => send("training", {}, "DELETE")));
  for (const step of ["training", "trial"]) byId(step).addEventListener("shown", () => get("training").then(show, failed));
  keepAsking(poll, { wanted: () => status.state === "running", failed });
}

export async function train(force = false) {
  const place = byId(byId("review").hidden ? "training-error" : "train-error");
  if (!(await ask(() => send("training", { force }), place))) return;
  goTo("training");
  settle();
}

const failed = (error) => complain(causeOf(error), byId("training-error"));

const ask = (request, place = byId("training-error")) => attempt(place, async () => show(await request()));

async function poll() {
  await pause(POLL_MS);
  show(await get("training"));
  byId("training-error").hidden = true;
}

function show(answer) {
  status = answer;
  const { state, name, progress, failure, model } = status;
  byId("running").hidden = state !== "running";
  say(byId("stage"), STAGES[progress.stage] ?? progress.stage);
  if (progress.done) Object.assign(byId("done"), { max: progress.total, value: progress.done });
  else byId("done").removeAttribute("value");

  byId("failure").hidden = !failure;
  if (failure) {
    say(byId("cause"), failure.cause);
    byId("force").hidden = !failure.can_force;
    byId("retry").hidden = failure.can_force;
    byId("failure-scores").replaceChildren(...comparison(failure.comparison));
  }

  const upToDate = state === "done" && !status.changed;
  byId("untrained").hidden = upToDate || state === "running" || !!failure;
  say(byId("readiness"), lesson.to_do ?? (model ? "Train again to take in what has changed since." : ENOUGH));

  byId("model").hidden = byId("trying").hidden = byId("using").hidden = !model;
  byId("no-model").hidden = !!model;
  if (model) {
    say(byId("model-title"), upToDate ? `The model “${name}” is ready` : `The model “${name}”, from the last training`);
    const atLast = mistakes("Where the finished model and a label disagree", model.mistakes);
    byId("model-scores").replaceChildren(...comparison(model.comparison), ...atLast);
  }
  for (const element of document.querySelectorAll("code.using")) say(element, status.using_command);
  say(byId("resuming"), status.resuming_command);
  return status;
}

function comparison(scores) {
  if (!scores) return [];
  const cells = (tag, texts) => texts.map((text) => html(tag, {}, `${text}`));
  const rows = Object.entries({ card: "Whole card", ...TITLES }).map(([key, title]) =>
    html("tr", {}, html("th", { scope: "row" }, title), ...cells("td", [scores.before[key], scores.after[key]])),
  );
  const flawless = scores.after.card === scores.cards ? " It made no mistake." : "";
  const head = html("tr", {}, ...cells("th", [`Right, of ${counted(scores.cards, "card")}`, "Before", "After"]));
  return [
    html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows)),
    html("p", { class: "quiet" }, `These cards are from pictures that it had not yet learned from.${flawless}`),
    ...mistakes("Its mistakes among them", scores.mistakes),
  ];
}

function mistakes(title, list) {
  const items = list.filter(({ id }) => cardOf(id)).map(({ id, read }) => {
    const words = html("span", {}, `Labelled ${spoken(cardOf(id).label)}`, html("strong", {}, `Read as ${read ?? "no card"}`));
    const button = html("button", {}, html("img", { loading: "lazy", src: `crops/${id}`, alt: "" }), words);
    onPress(button, () => edit(id));
    return html("li", {}, button);
  });
  if (!items.length) return [];
  const advice = html("p", { class: "quiet" }, "If a label is wrong, choose the card, mend it, and train again.");
  return [html("h3", {}, title), advice, html("ul", { class: "mistakes" }, ...items)];
}
