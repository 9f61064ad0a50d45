// Draws the roads that the server has worked out. Letters, shapes and corners say all that the colours do.

import { svg } from "./dom.js";

const ROWS = 6;
const CELL = 40; // every mark is drawn about the middle of a cell this wide

const pairs = (mark) => [
  mark.banker_pair && svg("circle", { class: "pair banker", cx: -13, cy: -13, r: 5.5 }),
  mark.player_pair && svg("circle", { class: "pair player", cx: 13, cy: 13, r: 5.5 }),
];

const outline = (colour, look) =>
  colour === "red"
    ? svg("circle", { class: `${look} banker`, r: look === "solid" ? 15 : 13 })
    : svg("path", { class: `${look} player`, d: look === "solid" ? "M0-18 18 0 0 18-18 0Z" : "M0-15 15 0 0 15-15 0Z" });

/** For each road, how to draw one mark. `letter(winner)` is its initial. */
export const MARKS = {
  bead_plate: (bead, letter) => [
    bead.winner && svg("circle", { class: `solid ${bead.winner}`, r: 17.5 }),
    bead.winner && svg("text", { class: "on-solid" }, letter(bead.winner)),
    pairs(bead),
  ],
  big_road: (ring, letter) => [
    ring.winner && svg("circle", { class: `ring ${ring.winner}`, r: 15 }),
    ring.ties > 0 && svg("path", { class: "tie-line tie", d: "M-16 16 16-16" }),
    ring.winner && svg("text", { class: `in-ring ${ring.winner}`, ...(ring.ties > 1 && { x: -3, y: 4 }) }, letter(ring.winner)),
    ring.ties > 1 && svg("circle", { class: "solid tie", cx: 11.5, cy: -11.5, r: 8.5 }),
    ring.ties > 1 && svg("text", { class: "on-solid ties", x: 11.5, y: -11.5 }, ring.ties),
    pairs(ring),
  ],
  big_eye_boy: ({ colour }) => outline(colour, "hollow"),
  small_road: ({ colour }) => outline(colour, "solid"),
  cockroach_pig: ({ colour }) =>
    svg("path", colour === "red" ? { class: "hollow banker", d: "M-12 12 12-12" } : { class: "hollow player", d: "M-12-12 12 12" }),
};

export const icon = (mark) => svg("svg", { class: "icon", viewBox: "-20 -20 40 40", "aria-hidden": "true" }, mark);

/** A road that fills a box of this shape, scrolled so that its latest mark shows with room after it. */
export function road(name, marks, letter, width, height) {
  const columns = Math.max(1, Math.round((ROWS * width) / (height || 1)));
  const latest = marks[marks.length - 1];
  const reach = Math.max(0, ...marks.map((mark) => mark.column));
  const spare = name === "bead_plate" ? 0 : 1;
  const first = Math.max(0, Math.min(reach + 1 + spare - columns, (latest ? latest.column : 0) - 2));

  let grid = "";
  for (let column = 1; column < columns; column++) grid += `M${column * CELL} 0V${ROWS * CELL}`;
  for (let row = 1; row < ROWS; row++) grid += `M0 ${row * CELL}H${columns * CELL}`;

  const drawn = marks
    .filter((mark) => mark.column >= first && mark.column < first + columns)
    .map((mark) =>
      svg("g", {
        transform: `translate(${(mark.column - first + 0.5) * CELL} ${(mark.row + 0.5) * CELL})`,
        "data-mark": `${mark.winner || mark.colour || "tie"} ${mark.column},${mark.row}`,
      },
      mark === latest && svg("rect", { class: "latest", x: -CELL / 2, y: -CELL / 2, width: CELL, height: CELL }),
      MARKS[name](mark, letter)));
  const viewBox = `0 0 ${columns * CELL} ${ROWS * CELL}`;
  return svg("svg", { viewBox, preserveAspectRatio: "none" }, svg("path", { class: "grid", d: grid }), drawn);
}
