// Playing cards, drawn so that they need no font with suit signs.

import { svg } from "./dom.js";

export const UNSEEN = "??";

const SUITS = {
  S: ["spades", "M0-24C8-12 22-5 22 6c0 12-14 15-20 6 1 6 3 10 7 12H-9c4-2 6-6 7-12-6 9-20 6-20-6C-22-5-8-12 0-24Z"],
  H: ["hearts", "M0 23C-8 11-23 2-23-10c0-15 19-17 23-3 4-14 23-12 23 3C23 2 8 11 0 23Z"],
  D: ["diamonds", "M0-25Q8-11 20 0 8 11 0 25-8 11-20 0-8-11 0-25Z"],
  C: ["clubs", "M-7-4A11 11 0 1 1 7-4 11 11 0 1 1 2 10c1 8 3 12 7 14H-9c4-2 6-6 7-14A11 11 0 1 1-7-4Z"],
};
const SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };

export const RANKS = [..."A23456789TJQK"];
export const DECK = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
export const SUIT_NAMES = Object.entries(SUITS).map(([suit, [name]]) => [suit, name]);

export const suitSign = (suit) => svg("svg", { viewBox: "-26 -26 52 52" }, svg("path", { d: SUITS[suit][1] }));
export const rankOf = (code) => code[0].replace("T", "10");
export const labelOf = (code) => `${rankOf(code)}${SIGNS[code[1]]}\ufe0e`;
export const nameOf = (code) => (code === UNSEEN ? "unseen card" : `${rankOf(code)} of ${SUITS[code[1]][0]}`);

/** A third card lies sideways, as on the table, but its face stays upright: a 6 on its side could be a 9. */
export function card(code, sideways = false) {
  const [width, height] = sideways ? [140, 100] : [100, 140];
  const frame = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": nameOf(code), "data-card": code };
  const face = svg("rect", { class: "face", width, height, rx: 9 });
  if (code === UNSEEN) {
    return svg("svg", { ...frame, class: "card" }, face,
      svg("g", { transform: sideways && "matrix(0 1 1 0 0 0)" },
        svg("rect", { class: "back", x: 5, y: 5, width: 90, height: 130, rx: 6 }),
        svg("path", { class: "trim", d: "M12 12h76v116H12ZM50 26 78 70 50 114 22 70ZM50 48 64 70 50 92 36 70Z" })));
  }
  const [rank, suit] = sideways ? [{ x: 41, y: 73 }, "106 50"] : [{ x: 50, y: 63 }, "50 101"];
  return svg("svg", { ...frame, class: "HD".includes(code[1]) ? "card red" : "card" }, face,
    svg("text", { ...rank, "font-size": 64 }, rankOf(code)),
    svg("path", { d: SUITS[code[1]][1], transform: `translate(${suit}) scale(1.1)` }));
}
