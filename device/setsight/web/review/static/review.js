// Starts the page, at the step where there is something to do.

import { startKeepingAwake } from "../static/awake.js";
import { byId, onPress } from "../static/dom.js";
import { startLabelling } from "./labelling.js";
import { startPictures } from "./pictures.js";
import { attempt, get, send } from "./requests.js";
import { endWith, startSteps } from "./steps.js";
import { startTraining, train } from "./training.js";
import { startTrial } from "./trial.js";

/** A program may serve the labels alone, and train by itself once they are handed in. */
function nothingIfAbsent(error) {
  if (error.status !== 404) throw error;
}

async function handIn() {
  if (await attempt(byId("train-error"), () => send("train"))) endWith("handed-in");
}

function firstStep(lesson, training) {
  if (training && training.state !== "idle") return "training";
  return training && !lesson.cards.length ? "photos" : "review";
}

startKeepingAwake();
const load = () => Promise.all([get("lesson"), ...["pictures", "training"].map((path) => get(path).catch(nothingIfAbsent))]);
const [lesson, pictures, training] = (await attempt(byId("load-error"), load)) ?? [];
if (lesson) {
  startLabelling(lesson);
  onPress(byId("train"), training ? () => train() : handIn);
  if (training) {
    byId("steps").hidden = false;
    startPictures(pictures);
    startTraining(training);
    startTrial();
  }
  startSteps(firstStep(lesson, training));
}
