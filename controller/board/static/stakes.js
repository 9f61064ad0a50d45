// Stakes and payouts, box by box.

import { outcome, sentence } from "./coup.js";
import { html } from "./dom.js";
import { money } from "./money.js";

const SIGNED = ["net", "paid", "hand_over"];

/** `columns` maps headings to fields. A table that is too wide for its place stacks each row instead. */
function moneyTable(rows, columns, terms) {
  const amount = (row, field) => (row[field] > 0 && SIGNED.includes(field) ? "+" : "") + money(row[field], terms, "en", true);
  const table = html("table", {},
    html("tr", {}, ["Box", "Wager", ...Object.keys(columns)].map((heading) => html("th", {}, heading))),
    rows.map((row) =>
      html("tr", {}, html("td", { "data-label": "Box" }, row.box), html("td", {}, terms.wager_names[row.wager] ?? sentence(row.wager)),
        Object.entries(columns).map(([heading, field]) => html("td", { "data-label": heading }, amount(row, field))))));
  const ruler = html("div");
  new ResizeObserver(() => {
    table.classList.remove("stacked");
    table.classList.toggle("stacked", table.offsetWidth > ruler.offsetWidth);
  }).observe(ruler);
  return html("div", { class: "money" }, ruler, table);
}

const heading = (title, { currency }) => html("h3", {}, title, currency && ` (${currency})`);

/** Nothing if there are no bets. `terms` has the `decimals`, `currency` and `wager_names`. */
export const stakeTable = (title, bets, terms) => bets.length > 0 && [heading(title, terms), moneyTable(bets, { Stake: "stake" }, terms)];

/**
 * Nothing if the coup paid nothing. Once it has been decided again, what counts is the gap to what was paid,
 * and only the staff know which earlier result that was.
 */
export function payoutTable(coup) {
  const { payouts, revision } = coup;
  const named = `coup ${coup.coup}`;
  if (!payouts.length) return false;
  if (revision <= 1) {
    if (coup.status === "void") return stakeTable(`Stakes to return on ${named}`, payouts, coup);
    return [heading(`Payouts of ${named}`, coup), moneyTable(payouts, { Stake: "stake", Commission: "commission", Net: "net" }, coup)];
  }
  const since = (earlier) => [
    html("p", {}, html("b", {}, earlier.winner ? `If you paid “${outcome(earlier)}”:` : "If you returned the stakes:")),
    moneyTable(earlier.payouts, { Stake: "stake", Paid: "paid", Due: "net", "Hand over": "hand_over" }, coup),
  ];
  return [
    heading(`Payouts of ${named}, revised`, coup),
    coup.earlier.map(since),
    html("p", { class: "quiet" }, "Go by the last result that was paid. Hand over a plus, and collect a minus."),
  ];
}
