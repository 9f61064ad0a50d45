// The second tap of a ruling: what it will do, its cards if it needs any, its reason, and Confirm.

import { outcome, titleOf } from "./coup.js";
import { $, html } from "./dom.js";
import { call } from "./live.js";
import { showOutcome } from "./outcome.js";
import { burnPicker, coupPicker } from "./picker.js";
import { announce, openSheet } from "./sheet.js";

/** Each ruling's label, its effect, and its usual reasons, of which the first is filled in. */
export const RULINGS = {
  accept: ["Accept", "The cards stand as recorded, in their order out of the shoe.", ["Cards checked on the table", "Confirmed by surveillance"]],
  void: ["Void", "The coup has no winner, and every stake is returned.", ["Misdeal", "Cards cannot be established", "Confirmed by surveillance"]],
  enter: ["Enter the card", "Pick each card that was not read.", ["Card read on the table", "Confirmed by surveillance"]],
  correct: ["Correct a card", "Tap each card that is wrong, then pick what it really is.", ["Card misread", "Confirmed by surveillance"]],
  "key-in": ["Key in the coup", "Pick the cards in the order that they were dealt.", ["Cards read on the table", "Reader down", "Confirmed by surveillance"]],
  burn: ["Burn a card", "The next card out of the shoe is burned. If it has bypassed the reader, pick it below.", ["Change of dealer", "Card exposed"]],
  "free-hand": ["Free hand", "The coup is dealt and shown, but settles no wager.", ["Players' request", "Card exposed"]],
  "new-shoe": ["New shoe", "This shoe ends and the roads are cleared. A coup being dealt is void.", ["Shoe changed", "Cards damaged", "Cards not shuffled"]],
  clear: ["Clear the alarm", "Play goes on with this shoe.", ["Shuffle checked", "Confirmed by surveillance"]],
  "by-hand": ["Deal by hand", "From this coup on, the dealer types each card on the pad. What the reader sends is recorded, but not played.", ["Reader down", "Reader misreads"]],
  "by-reader": ["Back to the reader", "From this coup on, cards come from the reader, and the pad changes nothing.", ["Reader working again", "Reader replaced"]],
  note: ["Add a note", "The note goes on record under your name. It changes nothing.", []],
};

let demoFelt = "";
let accepting = null; // a sheet's form, and the hold that it would accept

function wording(action, coup) {
  const [label, effect] = RULINGS[action];
  if (action !== "accept") return [label, effect];
  const named = coup.status === "void" ? "Confirm the void" : coup.accepted ? `Accept: ${outcome(coup.accepted)}` : label;
  return [named, coup.accepting || effect];
}

/**
 * The first tap. The nearest `data-seq` above the button is that of the view it stands in, so the table can refuse
 * the ruling if the coup changes while the sheet is open.
 */
export function rulingButton(action, coup, { primary = false, label = wording(action, coup)[0] } = {}) {
  const onclick = ({ target }) =>
    openRuling(action, coup, Number(target.closest("[data-seq]").dataset.seq)).catch((refusal) => announce(refusal.message));
  return html("button", { class: primary && "primary", onclick }, label);
}

async function pickerFor(action, coup) {
  if (action === "burn") return burnPicker();
  if (!["enter", "correct", "key-in"].includes(action)) return null;
  return coupPicker(action, coup, await call("GET", `/api/coups/${coup.shoe}/${coup.coup}`));
}

async function openRuling(action, coup, seq) {
  const [label, effect] = wording(action, coup);
  const reasons = RULINGS[action][2];
  const reason = html("input", { value: reasons[0], maxlength: 500, required: true, autocomplete: "off" });
  const picker = await pickerFor(action, coup);

  async function send() {
    accepting = null;
    const records = [];
    for (const cards of picker?.read() ?? [{}]) {
      const answer = await call("POST", "/api/rulings", { action, shoe: coup.shoe, coup: coup.coup, seq, reason: reason.value, ...cards });
      records.push(...answer.records);
      seq = answer.seq;
    }
    if (action === "note") return "Noted.";
    $("story").close();
    return showOutcome(records) ? "" : `Recorded. ${label}: ${titleOf(coup).toLowerCase()}.`;
  }

  openSheet(`${label} · ${titleOf(coup).toLowerCase()}`, [
    html("p", {}, effect),
    picker && [html("p", { class: "demo-felt" }, demoFelt), picker.element],
    html("div", { class: "reasons" }, html("label", {}, action === "note" ? "Note" : "Reason", reason),
      reasons.map((text) => html("button", { type: "button", onclick: () => (reason.value = text) }, text))),
  ], send);
  accepting = action === "accept" ? { hold: JSON.stringify(coup), form: reason.form } : null;
}

/** An open Accept names a winner. Once its coup has changed, those words must not stay on the screen. */
export function withdrawStale(holds) {
  if (!accepting?.form.closest("dialog[open]") || holds.some((hold) => JSON.stringify(hold) === accepting.hold)) return;
  accepting = null;
  $("sheet").close();
  announce("That coup has changed. Look at it again.");
}

/** In the demo, the cards that a visitor would see on the table. */
export function showDemoFelt(text) {
  demoFelt = text && `Demo: ${text}`;
  document.querySelector(".demo-felt")?.replaceChildren(demoFelt);
}
