// The stored games, and each player's wins and best time.

import { askJson, reasonFor } from "./api.js";
import { byId, html, onPress, say } from "./dom.js";
import { outcome, seconds, showRecap, updateRecap, when } from "./recap.js";

let oldest = null;
let opened = null;

export function startHistory() {
  onPress(byId("older-games"), () => attempt(() => addGames(`games/before/${oldest}`)));
  addEventListener("edited", () => {
    if (byId("recap").offsetParent) attempt(async () => updateRecap(await askJson(`games/${opened}`)));
  });
}

/** `which` is a game's id, or "key-" and its key. With none, all are listed. */
export function showGames(which) {
  opened = which;
  byId("history").hidden = byId("recap").hidden = true;
  attempt(async () => {
    const game = which && (await askJson(`games/${which}`));
    if (game) showRecap(game, which);
    else await addGames("games", true);
    byId(game ? "recap" : "history").hidden = false;
    if (game) byId("recap-turns").querySelector(".open")?.scrollIntoView({ block: "center" });
  });
}

async function attempt(action) {
  byId("games-error").hidden = true;
  try {
    await action();
  } catch (error) {
    say(byId("games-error"), reasonFor(error));
    byId("games-error").hidden = false;
  }
}

async function addGames(path, first = false) {
  const { players, games, more, warnings } = await askJson(path);
  say(byId("games-error"), warnings.map((warning) => `Stored ${warning}.`).join(" "));
  byId("games-error").hidden = !warnings.length;
  const row = ({ name, games: played, wins, best_seconds }) => {
    const cells = [played, wins, seconds(best_seconds)].map((figure) => html("td", {}, `${figure}`));
    return html("tr", {}, html("th", { scope: "row" }, name), ...cells);
  };
  byId("standings").replaceChildren(...players.map(row));
  byId("standings-box").hidden = !players.length;
  if (first) byId("game-list").replaceChildren();
  byId("game-list").append(...games.map(gameItem));
  byId("older-games").hidden = !more;
  oldest = games.at(-1)?.id;
}

function gameItem(game) {
  const scores = Object.entries(game.scores).map(([name, points]) => html("bdi", {}, `${name} ${points}`));
  const lines = [html("strong", {}, outcome(game)), html("span", { class: "quiet" }, when(game))];
  return html("li", {}, html("a", { href: `#games/${game.id}` }, ...lines, html("span", {}, ...scores)));
}
