// The console's sheets that are no rulings: the dealer and pack, the limits, and a stake.

import { html } from "./dom.js";
import { call } from "./live.js";
import { minorUnits, money, withCurrency } from "./money.js";
import { openSheet } from "./sheet.js";

const field = (label, input) => html("label", {}, label, input);

/** Sends only what was changed here, so that it undoes nothing that was recorded meanwhile. */
export function openDuty({ dealer, pack, next_pack }) {
  const seen = { dealer, pack: next_pack || pack };
  const input = (name) => html("input", { name, value: seen[name], maxlength: 64, autocomplete: "off" });
  const inputs = [input("dealer"), input("pack")];
  const content = [
    field("Dealer on duty", inputs[0]),
    field("Card pack", inputs[1]),
    html("p", { class: "quiet" }, "A pack that is recorded after the cut card belongs to the next shoe."),
  ];
  openSheet("Dealer and pack", content, async () => {
    const changed = inputs.filter(({ name, value }) => value.trim() !== seen[name]);
    if (!changed.length) return "Nothing was changed.";
    await call("POST", "/api/duty", Object.fromEntries(changed.map(({ name, value }) => [name, value])));
    return "Recorded.";
  });
}

const LIMITS = {
  minimum: "Least on Player or Banker",
  maximum: "Most on Player or Banker",
  side_minimum: "Least on Tie or a side wager",
  side_maximum: "Most on Tie or a side wager",
};

export function openLimits(limits) {
  const inputs = Object.keys(LIMITS).map((name) =>
    html("input", { name, value: money(limits[name], limits), inputmode: "decimal", maxlength: 24, required: true, autocomplete: "off" }));
  const content = [
    inputs.map((input) => field(LIMITS[input.name], input)),
    html("p", { class: "quiet" }, "Change them between coups. The scoreboard shows them at once."),
  ];
  openSheet(limits.currency ? `Limits (${limits.currency})` : "Limits", content, async () => {
    await call("POST", "/api/limits", Object.fromEntries(inputs.map(({ name, value }) => [name, minorUnits(value, limits)])));
    return "Recorded.";
  });
}

export function openStake(shoe, coup, limits, wagers) {
  const menu = (label, options) =>
    html("select", { "aria-label": label }, options.map(([value, text]) => html("option", { value }, text)));
  const box = menu("Box", Array.from({ length: limits.boxes }, (_, n) => [n + 1, n + 1]));
  const wager = menu("Wager", Object.entries(wagers));
  const amount = html("input", { inputmode: "decimal", maxlength: 24, required: true, autocomplete: "off" });
  const content = [
    field("Box", box),
    field("Wager", wager),
    field(limits.currency ? `Stake (${limits.currency})` : "Stake", amount),
    html("p", { class: "quiet" }, "It replaces that box's stake on that wager. 0 takes it back."),
  ];
  openSheet(`Stake · shoe ${shoe}, coup ${coup}`, content, async () => {
    const stake = minorUnits(amount.value, limits);
    const main = ["player", "banker"].includes(wager.value);
    const [least, most] = main ? [limits.minimum, limits.maximum] : [limits.side_minimum, limits.side_maximum];
    if (stake && (stake < least || stake > most)) {
      throw new Error(`A stake on ${wagers[wager.value]} is ${withCurrency(least, limits)} to ${withCurrency(most, limits)}.`);
    }
    await call("POST", "/api/stakes", { shoe, coup, bets: [{ box: Number(box.value), wager: wager.value, stake }] });
    return "Recorded.";
  });
}
