// The recap's charts. A player's line has a dash of its own, so that colour alone tells nothing.

import { html, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 150, 24, 8];

/** The chart, and its legend with the scores after the step at `at`. @param {Server.Game} game @param {number} at */
export function scoreChart({ steps, scores }, at) {
  const names = Object.keys(scores);
  const all = steps.flatMap((step) => Object.values(step.scores));
  const [least, most] = [Math.min(0, ...all), Math.max(1, ...all)];
  /** @param {number} step */
  const x = (step) => LEFT + ((WIDTH - LEFT - MARGIN) * step) / steps.length;
  /** @param {number} points */
  const y = (points) => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * (points - least)) / (most - least);
  /** @param {number} points */
  const level = (points) => [
    svg("path", { class: "rule", d: `M${LEFT} ${y(points)}H${WIDTH}` }),
    svg("text", { x: LEFT - 6, y: y(points) + 4 }, `${points}`),
  ];
  const lines = names.map((name, player) => {
    const points = [0, ...steps.map((step) => step.scores[name])].map((score, step) => `${x(step)},${y(score)}`);
    return svg("polyline", { class: `player-${player}`, points: points.join(" ") });
  });
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Each player's score, board by board" },
    ...[...new Set([least, 0, Math.round(most / 2), most])].flatMap(level),
    svg("path", { class: "now", d: `M${x(at + 1)} 0V${HEIGHT}` }),
    ...lines,
  );
  const keys = names.map((name, player) => {
    const sample = svg(
      "svg",
      { viewBox: "0 0 28 8" },
      svg("polyline", { class: `player-${player}`, points: "0,4 28,4" }),
    );
    return html("li", {}, sample, html("bdi", {}, name), html("strong", {}, `${steps[at].scores[name]}`));
  });
  return [chart, html("ul", { class: "legend" }, ...keys)];
}

/**
 * A bar for each player and kind of set: how many they found, of all that lay on the table.
 * @param {Server.Game} game
 */
export function kindsChart({ kinds, scores }) {
  /** @param {number} count @param {Server.RecapKind} kind */
  const bar = (count, { taken, unseen }) => {
    const all = taken + unseen;
    return html(
      "td",
      {},
      html("meter", { value: count, max: all || 1, "aria-hidden": true }),
      all ? `${count} of ${all}` : "none",
    );
  };
  /** @param {string} title @param {(kind: Server.RecapKind) => number} count */
  const row = (title, count) =>
    html("tr", {}, html("th", { scope: "row" }, title), ...kinds.map((kind) => bar(count(kind), kind)));
  const titles = kinds.map(({ differing }) => html("th", { scope: "col" }, `${differing}`));
  return html(
    "table",
    { class: "kinds" },
    html("tr", {}, html("th", { class: "quiet" }, "Differ in"), ...titles),
    ...Object.keys(scores).map((name) => row(name, (kind) => kind.found[name])),
    row("Unseen", (kind) => kind.unseen),
  );
}
