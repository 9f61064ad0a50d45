// What each wager pays and when, and the limits.

import { html } from "./dom.js";
import { ends, withCurrency } from "./money.js";
import { condition, inEach, languages, say, word } from "./words.js";

const BUILT_IN = { tie: "tie", player_pair: "pair", banker_pair: "pair", dragon_7: "dragon_7", panda_8: "panda_8" };

const row = (label, value, paid = false) => html("p", { class: paid ? "row paid" : "row" }, html("span", {}, label), html("b", {}, value));

const toOne = (odds) => `${odds.toLocaleString(languages[0], { maximumFractionDigits: 6 })} : 1`;

/** `wins` are the side wagers that the coup on the felt pays. */
export function payTable(pays, limits, wins) {
  const [kept, of = 1] = pays.commission.split("/");
  const sides = { tie: pays.tie, pair: pays.pairs, dragon_7: pays.dragon_7, panda_8: pays.panda_8 };
  const side = ([key, odds]) =>
    odds > 0 && row([say(key), key !== "tie" && html("small", {}, say(`${key}_when`))], toOne(odds), wins.some((win) => BUILT_IN[win.wager] === key));
  return html("div", {},
    html("h2", {}, say("pays")),
    row(say("player"), toOne(1)),
    row(say("banker"), toOne(pays.variant === "standard" ? (of - kept) / of : 1)),
    pays.variant === "standard" && pays.commission_step > 1 &&
      row(html("small", {}, say("commission_step")), withCurrency(pays.commission_step, limits, languages[0])),
    pays.variant === "no-commission" && row(say("banker_on_6"), "1 : 2"),
    pays.variant === "ez" && row(say("dragon_7_when"), say("push")),
    Object.entries(sides).map(side));
}

/** The house's own wagers. Of each, the first line that holds is paid. */
export function sideWagers(wagers, wins) {
  const when = (conditions, language) => {
    const text = conditions.map((one) => condition(one, language)).join(word("and", language)) || word("otherwise", language);
    return text[0].toUpperCase() + text.slice(1);
  };
  const odds = ([to, per = 1]) => (to === "0" ? say("push") : `${to} : ${per}`);
  return wagers.map(({ key, name, lines }) =>
    html("div", {}, html("h2", {}, name), lines.map((line, n) =>
      row(inEach((language) => when(line.when, language)), odds(line.odds.split("/")), wins.some((win) => win.wager === key && win.line === n)))));
}

export function limitTable(limits) {
  const range = (least, most) =>
    ends(least, most, limits, languages[0]).map((text, n) => [n > 0 && " – ", html("span", { class: "amount" }, text)]);
  return [
    html("h2", {}, say("limits")),
    row(say("main_limits"), range(limits.minimum, limits.maximum)),
    row(say("side_limits"), range(limits.side_minimum, limits.side_maximum)),
  ];
}
