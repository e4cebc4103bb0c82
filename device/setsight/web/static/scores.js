// The players' scores. A tap on a name credits the claim that is on show.

import { tell } from "./api.js";
import { cardPicture } from "./cards.js";
import { allow, byId, html, onPress, say } from "./dom.js";

let match = null;
let chosenId = null;

export function startScores() {
  onPress(byId("earlier-claim"), () => step(-1));
  onPress(byId("later-claim"), () => step(1));
  onPress(byId("undo"), () => act(`claims/${match.last_claim}`, "DELETE"));
  onPress(byId("new-game"), () => (match.over || confirm("Leave this game unfinished?")) && act("new-game", "POST"));
  onPress(byId("end-game"), () => confirm("End this game as it stands?") && act("end-game", "POST"));
}

export function showScores(latest) {
  if (JSON.stringify(latest) === JSON.stringify(match)) return;
  // A new claim takes the place of the one that someone had turned back to.
  if (latest.last_claim !== match?.last_claim) chosenId = null;
  match = latest;
  draw();
}

const shownClaim = () => match.claims.find((claim) => claim.id === chosenId) ?? match.claims.at(-1);

function step(by) {
  chosenId = match.claims[match.claims.indexOf(shownClaim()) + by].id;
  draw();
}

async function act(path, method, content) {
  say(byId("refusal"), (await tell(path, method, content)) ?? "");
}

function credit(name) {
  const claim = shownClaim();
  const waiting = match.claims.findLast((other) => other.player === null && other !== claim);
  chosenId = claim.player === null && waiting ? waiting.id : claim.id;
  act(`claims/${claim.id}`, "PUT", { player: name });
}

function draw() {
  const { scores, claims, result, notes } = match;
  const claim = shownClaim();
  byId("scores").hidden = !scores.length && !notes.length;
  byId("result").hidden = byId("to-recap").hidden = !result;
  say(byId("result"), result ?? "");
  say(byId("store-note"), notes.join(" "));
  byId("end-game").hidden = match.over || !scores.length;
  allow(byId("undo"), match.last_claim !== null);
  drawNames(scores, claim);
  byId("claim").hidden = !claim;
  if (!claim) return;
  const place = claims.indexOf(claim);
  const others = claims.filter((other) => other.player === null && other !== claim).length;
  byId("claim").classList.toggle("open", claim.player === null);
  byId("claim-cards").replaceChildren(...claim.cards.map(cardPicture));
  say(byId("claim-words"), (claim.valid ? "" : "Not a set. ") + claim.words);
  const advice = claim.player === null ? "Tap a name." : "Wrong? Tap a name.";
  say(byId("claim-advice"), others ? `${advice} ${others} more to credit.` : advice);
  allow(byId("earlier-claim"), place > 0);
  allow(byId("later-claim"), place < claims.length - 1);
}

/** The buttons are kept from one score to the next, so that a tap is never lost to a redraw. */
function drawNames(scores, claim) {
  const list = byId("names");
  while (list.children.length > scores.length) list.lastChild.remove();
  while (list.children.length < scores.length) {
    const [button, place] = [html("button", {}, html("bdi", {}), html("strong", {})), list.children.length];
    onPress(button, () => shownClaim() && credit(match.scores[place].name));
    list.append(button);
  }
  scores.forEach(({ name, points }, place) => {
    const button = list.children[place];
    say(button.firstChild, name);
    say(button.lastChild, `${points ?? "?"}`);
    button.setAttribute("aria-pressed", claim?.player === name);
  });
}
