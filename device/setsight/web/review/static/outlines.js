// A picture with its cards outlined and numbered.

import { html, svg } from "../static/dom.js";

// Of the picture's longer side. A smaller number could not be read on a phone.
const LEAST_RADIUS = 0.02;

/** `picture` is an image or a canvas. */
export function outlined(picture, [width, height]) {
  const figure = html("div", { class: "outlined" }, picture, svg("svg", { viewBox: `0 0 ${width} ${height}` }));
  figure.style.setProperty("--ratio", width / height);
  return figure;
}

/** Each card has its `corners` in pixels, and may have a `kind` and an `id`. */
export function outline(figure, cards) {
  const { width, height } = figure.lastChild.viewBox.baseVal;
  const marks = cards.map(({ corners, kind = "", id = "" }, place) => {
    const [x, y] = corners.reduce((best, corner) => (corner[0] + corner[1] < best[0] + best[1] ? corner : best));
    const [[x0, y0], , [x2, y2]] = corners;
    const r = Math.max(Math.hypot(x2 - x0, y2 - y0) / 8, LEAST_RADIUS * Math.max(width, height));
    const inside = (value, most) => Math.min(Math.max(value + r / 2, r), most - r);
    const [cx, cy] = [inside(x, width), inside(y, height)];
    return svg(
      "g",
      { class: kind, "data-id": id },
      svg("polygon", { points: corners.join(" ") }),
      svg("circle", { cx, cy, r }),
      svg("text", { x: cx, y: cy, "font-size": 1.25 * r }, `${place + 1}`),
    );
  });
  figure.lastChild.replaceChildren(...marks);
}
