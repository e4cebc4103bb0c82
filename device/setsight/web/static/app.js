// Starts the parts, switches between the pages, and takes the keys.

import { askJson } from "./api.js";
import { startCamera } from "./camera.js";
import { startCorrecting } from "./correct.js";
import { redrawPanel, setDemo, startDemo } from "./demo.js";
import { byId } from "./dom.js";
import { showGames, startHistory } from "./history.js";
import { isQuiet, press, startLive } from "./live.js";
import { hideSets, setLargestUpload, startPhoto } from "./photo.js";
import { startPreferences } from "./preferences.js";
import { startRecap } from "./recap.js";
import { startScores } from "./scores.js";
import { startSettings } from "./settings.js";
import { setLimits, startSetup } from "./setup.js";
import { startSound } from "./sound.js";

let mode = null;

function showPage() {
  const links = [...document.querySelectorAll("nav a")];
  const [page, game] = location.hash.split("/");
  const current = links.find((link) => link.hash === page) ?? links[0];
  for (const link of links) {
    link.setAttribute("aria-current", link === current);
    byId(link.hash.slice(1)).hidden = link !== current;
  }
  if (page === "#games") showGames(/^(\d+|current)$/.test(game) ? game : null);
}

/** A key presses the visible control that has it as its data-key. */
function takeKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest("select, dialog")) return;
  const key = event.key.toLowerCase();
  if (key === "m" && !byId("live").hidden) press("mode");
  [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key && one.offsetParent)?.click();
}

async function onState(state, first) {
  if (first) {
    const about = await askJson("about");
    setDemo(about.demo);
    setLargestUpload(about.largest_upload);
    setLimits(about);
  }
  // A family that plays with hints wants no more from a photo.
  if (state.mode !== mode && [state.mode, mode].some(isQuiet)) hideSets(isQuiet(state.mode));
  mode = state.mode;
  redrawPanel(state);
}

addEventListener("hashchange", showPage);
addEventListener("keydown", takeKey);
showPage();
startPreferences();
startPhoto();
startDemo();
startScores();
startSetup();
startSettings();
startCamera();
startCorrecting();
startSound();
startHistory();
startRecap();
startLive(onState);
