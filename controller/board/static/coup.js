// A coup, in the staff's words and pictures.

import { card } from "./cards.js";
import { html } from "./dom.js";

export const sentence = (name) => name[0].toUpperCase() + name.slice(1).replaceAll(/[_-]/g, " ");

export const titleOf = ({ shoe, coup }) => `Shoe ${shoe}, coup ${coup}`;

export function outcome({ player_total: player, banker_total: banker }) {
  if (player === banker) return `Tie at ${player}`;
  return `${player > banker ? "Player" : "Banker"} wins ${Math.max(player, banker)} to ${Math.min(player, banker)}`;
}

const STATUSES = { next: "Not begun", open: "Being dealt", held: "Held", void: "Void" };

export const standing = (coup) => (coup.winner ? outcome(coup) : STATUSES[coup.status]);

export const hand = (side, total, cards) =>
  html("div", { class: `hand ${side}` }, html("h3", {}, sentence(side), html("b", {}, total)), html("div", { class: "cards" }, cards));

export const hands = (coup) =>
  html("div", { class: "hands" },
    ["player", "banker"].map((side) => hand(side, coup[`${side}_total`], coup[side].map((code) => card(code)))));
