// Starts an update of the Pi's setsight, and says how the last one went.

import { sendJson } from "./api.js";
import { actions, html, problem, quiet } from "./dom.js";
import { Section } from "./section.js";
import { state } from "./state.js";
import { dated } from "./words.js";

const POLL_MS = 3000;
/** @type {Record<string, (cause: string) => string>} */
const OUTCOMES = {
  updated: () => "setsight was updated.",
  newest: () => "setsight was already the newest version.",
  "no-download": (cause) =>
    `The update could not be downloaded, so nothing was changed. It needs the internet. (${cause})`,
  failed: (cause) => `The update failed, so the earlier version was kept. (${cause})`,
  "cut-short": () => "The update was cut short. Try it again.",
};

/** @type {Section<Server.UpdateStatus>} */
export const update = new Section("Update", "system/update", ({ version, running, last }) => {
  // These scripts are the old version's.
  if (state.system.updating && !running && last?.outcome === "updated") location.reload();
  state.system.updating = running;
  if (running)
    return [html("p", {}, "Updating. This takes some minutes, and the page will be away for about one of them.")];
  if (!version) return [quiet("setsight was not installed from a git clone, so it has nowhere to update from.")];
  const question = "Download and install the newest setsight? Your games and settings are kept.";
  const start = update.button("Update now", () => sendJson("system/update", "POST").then(() => null), question);
  const outcome = last && `${dated(1000 * last.time)}: ${OUTCOMES[last.outcome](last.cause)}`;
  const went = ["updated", "newest"].includes(last?.outcome);
  return [
    outcome && (went ? html("p", {}, outcome) : problem(outcome)),
    quiet(`This is version ${version}.`),
    actions(start),
  ];
});

setInterval(() => state.system.updating && !document.hidden && update.refresh(), POLL_MS);
