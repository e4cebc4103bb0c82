// The game on the table: the scores, the newest open question, and the turns.

import { tell } from "./api.js";
import { cardPicture } from "./cards.js";
import { byId, html, onPress, say } from "./dom.js";
import { answers, edit, TurnList } from "./turns.js";

const turnList = new TurnList(byId("turns"));

let shown = null;

export function startScores() {
  onPress(byId("new-game"), async () => {
    if (!shown.match.over && !confirm("Leave this game unfinished?")) return;
    say(byId("refusal"), (await tell("new-game", "POST")) ?? "");
  });
  onPress(byId("end-game"), () => confirm("End this game as it stands?") && edit(shown.host.turns.key, { action: "stop" }));
}

/** `host` is null where no scores are kept. */
export function showScores({ match, host }) {
  if (JSON.stringify({ match, host }) === JSON.stringify(shown)) return;
  const turnsBefore = JSON.stringify(shown?.host?.turns);
  shown = { match, host };
  const score = ({ name, points }) => html("li", {}, html("bdi", {}, name), html("strong", {}, `${points ?? "?"}`));
  byId("names").replaceChildren(...match.scores.map(score));
  byId("result").hidden = !match.result;
  say(byId("result"), match.result ?? "");
  say(byId("store-note"), match.notes.join(" "));
  byId("end-game").hidden = !host || match.over;
  byId("turns").hidden = !host;
  byId("setup-waits").hidden = !host?.setup_waits;
  link(byId("to-recap"), match.over && host?.turns.key);
  link(byId("to-unanswered"), host?.unanswered);
  if (host && JSON.stringify(host.turns) !== turnsBefore) {
    turnList.show(host.turns);
    showQuestion(host.turns);
  }
  byId("scores").hidden = [...byId("scores").children].every((part) => part.hidden || !part.textContent);
}

function link(anchor, key) {
  anchor.hidden = !key;
  if (key) anchor.href = `#games/key-${key}`;
}

function showQuestion(turns) {
  const open = turns.claims.filter((claim) => claim.question);
  const claim = open.at(-1);
  byId("question").hidden = !claim;
  if (!claim) return;
  byId("question-cards").replaceChildren(...claim.cards.map(cardPicture));
  say(byId("question-words"), (claim.valid === false ? "Not a set. " : "") + claim.question);
  say(byId("question-more"), open.length > 1 ? `${open.length - 1} more to answer` : "");
  byId("answers").replaceChildren(...answers(turns, claim));
}
