// Lays out cards that are still being picked, by the coup's own tableau. The table judges them again on Confirm.

import { UNSEEN } from "./cards.js";

export const known = (code) => Boolean(code) && code !== UNSEEN;

const points = (code) => "A23456789".indexOf(code[0]) + 1;

export const total = (hand) => (hand.length && hand.every(known) ? hand.reduce((sum, code) => sum + points(code), 0) % 10 : null);

/** The places that the rules call for, in their order out of the shoe, as far as these cards tell. */
export function placesFor(tableau, [p1, b1, p2, b2, fifth]) {
  const places = ["P1", "B1", "P2", "B2"];
  const [player, banker] = [total([p1, p2]), total([b1, b2])];
  if (player === null || banker === null || player >= 8 || banker >= 8) return places;
  if (!tableau.player_draws.includes(player)) return tableau.banker_draws.includes(banker) ? [...places, "B3"] : places;
  const bankerDraws = known(fifth) && tableau.banker_draws_against[banker].includes(points(fifth));
  return bankerDraws ? [...places, "P3", "B3"] : [...places, "P3"];
}
