// A misdeal, a ruling, a coup and an alarm, each as a few lines that say enough to find it on the video.

import { html } from "./dom.js";

const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };

export const line = (...parts) => html("p", { class: "line" }, parts);
export const link = (table) => html("a", { href: `#table/${table}` }, table);
const small = (...parts) => html("span", { class: "small" }, parts.filter(Boolean).join(" · "));
const prose = (text) => text && html("p", { class: "prose" }, text);
const where = ({ shoe, coup }) => `Shoe ${shoe}, coup ${coup}`;
const dealtBy = ({ dealer }) => (dealer ? `Dealer ${dealer}` : "No dealer recorded");

function card([rank, suit]) {
  const face = suit in SUITS ? `${rank.replace("T", "10")}${SUITS[suit]}\ufe0e` : "?";
  return html("span", { class: "HD".includes(suit) ? "face red" : "face" }, face);
}

function hands({ player, banker, outcome, winner }, label) {
  const hand = (name, cards) => cards.length > 0 && html("span", {}, html("small", {}, name), cards.map(card));
  return html("span", { class: "hands" },
    label && html("small", {}, label),
    hand("Player", player),
    hand("Banker", banker),
    html("b", { class: "outcome", "data-winner": winner }, outcome));
}

const ruled = ({ ruled }) => ruled && html("p", { class: "changed" }, ruled);
const change = (told) => told.change && [hands(told.change[0], "Was"), hands(told.change[1], "Now")];

export function openMisdeal(told, element) {
  element.className = told.needs_ruling ? "ruling" : "";
  const next = told.needs_ruling ? "Needs a ruling" : { notice: "Notice", void: "Void" }[told.remedy] ?? "With the dealer";
  return [
    line(html("b", {}, link(told.table), ` · ${told.title}`), html("time")),
    line(html("span", {}, where(told)), html("span", {}, told.unheard || next)),
    prose(told.text),
    hands(told),
    small(told.time, dealtBy(told)),
  ];
}

/** In a list of the whole floor's. */
export function incident(told, element) {
  element.dataset.type = told.type;
  return [
    line(html("b", {}, link(told.table), ` · ${told.title}`), html("span", {}, where(told))),
    told.gone && html("p", { class: "changed" }, "No longer in the table's journal"),
    prose(told.text),
    change(told) || [hands(told), ruled(told)],
    small(told.time, dealtBy(told)),
  ];
}

/** In one table's list, with all that was recorded about it. */
export function coup(told) {
  const part = (each) =>
    html("li", { "data-type": each.type }, line(html("b", {}, each.title), small(each.time)), prose(each.text), change(each));
  return html("li", {},
    line(html("b", {}, where(told)), hands(told), small(told.time, dealtBy(told), ...told.notes)),
    ruled(told),
    told.incidents.length > 0 && html("ol", {}, told.incidents.map(part)));
}

export function alarm({ table, message, went, time, by, acknowledged }) {
  return html("div", {},
    line(html("b", {}, "Alarm, ", link(table)), !by && html("time")),
    prose(`${message} ${went ?? "The pit is fetching it, to see which coups are gone."}`),
    small(`Raised ${time}`, by && `Acknowledged by ${by}, ${acknowledged}`));
}

export const acknowledgedAlarms = (alarms) =>
  alarms.length > 0 && [html("h2", {}, "Acknowledged alarms"), html("ol", {}, alarms.map((each) => html("li", {}, alarm(each))))];
