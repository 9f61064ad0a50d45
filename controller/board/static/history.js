// A shoe's past coups, and the payouts of the last.

import { standing } from "./coup.js";
import { $, html, redraw } from "./dom.js";
import { misdealName } from "./house.js";
import { call } from "./live.js";
import { refreshOutcome } from "./outcome.js";
import { payoutTable } from "./stakes.js";
import { openStory } from "./story.js";

let current = 0; // the shoe in play
let earlier = null; // a shoe that the supervisor has turned back to
let seen;
let [asked, askedPayouts] = [0, 0];

/** Asks the journal again after each new entry, except for a card that is only one more in a coup being dealt. */
export function showHistory({ shoe, coup, phase, player, banker, scores, staff, health }) {
  const cards = player.length + banker.length;
  const justACard = phase === "dealing" && seen?.cards !== cards && seen?.seq === health.seq - 1;
  const now = { seq: health.seq, cards, settled: JSON.stringify([shoe, coup, scores, staff.holds, staff.payouts]) };
  current = shoe;
  if (now.seq !== seen?.seq && !(justACard && now.settled === seen.settled)) {
    load();
    loadPayouts(staff.payouts.length > 0 && `/api/coups/${shoe}/${staff.current_coup - 1}`);
    refreshOutcome();
  }
  seen = now;
}

async function loadPayouts(path) {
  const turn = ++askedPayouts;
  const story = path && (await call("GET", path).catch(() => (seen = undefined)));
  if (turn === askedPayouts) redraw($("payouts"), story, () => story && payoutTable(story));
}

async function load() {
  const shoe = earlier ?? current;
  const turn = ++asked;
  const { coups = [], error } = await call("GET", `/api/coups/${shoe}`).catch((refusal) => ({ error: refusal.message }));
  if (turn !== asked) return;
  if (error) seen = undefined;
  redraw($("shoes"), [shoe, current], () => shoes(shoe));
  const scrolled = $("coups").scrollTop;
  redraw($("coups"), [coups, error], () =>
    coups.length ? coups.map(entry).reverse() : html("li", { role: error && "alert" }, error ?? "None yet."));
  $("coups").scrollTop = scrolled;
}

function turnTo(shoe) {
  earlier = shoe < current ? shoe : null;
  load();
}

function shoes(shoe) {
  const number = html("input", { type: "number", value: shoe, min: 1, max: current, required: true, "aria-label": "Shoe" });
  const step = (to, label) => html("button", { type: "button", disabled: to < 1 || to > current, onclick: () => turnTo(to) }, label);
  const onsubmit = (event) => {
    event.preventDefault();
    turnTo(number.valueAsNumber);
  };
  return [
    html("h2", {}, `Coups of shoe ${shoe}`),
    html("form", { onsubmit }, step(shoe - 1, "Earlier"), step(shoe + 1, "Later"), number, html("button", {}, "Go")),
  ];
}

function entry(coup) {
  const notes = [...new Set(coup.misdeals.map(misdealName)), coup.free_hand && "Free hand", coup.revision > 1 && "Revised", coup.after !== null && "Added"];
  return html("li", {},
    html("button", { class: coup.winner, onclick: () => openStory(coup) },
      html("b", {}, coup.coup), standing(coup), html("small", {}, notes.filter(Boolean).join(", "))));
}
