// The second tap of a ruling: what it will do, its cards if it needs any, its reason, and Confirm.

import { CLEAR_FELT } from "./clear.js";
import { outcome, titleOf } from "./coup.js";
import { closeDialog } from "./dialogs.js";
import { $, html } from "./dom.js";
import { house } from "./house.js";
import { call, caller } from "./live.js";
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
  insert: ["Add a missed coup", "It was dealt after this coup, and the table never heard it. Pick its cards in the order that they were dealt.", ["Confirmed by surveillance"]],
  burn: ["Burn a card", "The next card out of the shoe is burned. If it has bypassed the reader, pick it below.", ["Change of dealer", "Card exposed"]],
  "free-hand": ["Free hand", "The coup is dealt and shown, but settles no wager.", ["Players' request", "Card exposed"]],
  "new-shoe": ["New shoe", "This shoe ends and the roads are cleared. A coup being dealt waits for your ruling.", ["Shoe changed", "Cards damaged", "Cards not shuffled"]],
  clear: ["Clear the alarm", "Play goes on with this shoe.", ["Shuffle checked", "Confirmed by surveillance"]],
  "by-hand": ["Deal by hand", "From this coup on, the dealer types each card on the pad. What the reader sends is recorded, but not played.", ["Reader down", "Reader misreads"]],
  "by-reader": ["Back to the reader", "From this coup on, cards come from the reader.", ["Reader working again", "Reader replaced"]],
  note: ["Add a note", "The note goes on record under your name. It changes nothing.", []],
};

let demoFelt = "";
let accepting = null; // a sheet's form, and the hold that it would accept
const notes = new Map(); // what each supervisor has typed and not yet saved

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
  if (!["enter", "correct", "key-in", "insert"].includes(action)) return null;
  const story = await call("GET", `/api/coups/${coup.shoe}/${coup.coup}`);
  if (action !== "insert") return coupPicker(action, coup, story);
  const { element, read } = coupPicker("key-in", {}, story);
  return { element, read: () => [{ ...read()[0], action }] };
}

/** What a ruling may need besides its reason. Each is false, or has an `element` and a `read()` for its fields. */
function tableClear(action) {
  if (house.following || !["accept", "void", "key-in"].includes(action)) return false;
  const tick = html("input", { type: "checkbox" });
  return { element: html("label", { class: "tick" }, tick, `Table clear. ${CLEAR_FELT}`), read: () => ({ table_clear: tick.checked }) };
}

function secondSupervisor(action, coup) {
  const decided = coup.winner || (coup.status === "void" && !coup.kinds);
  if (!house.staff.second_supervisor || !decided || !["void", "correct", "key-in"].includes(action)) return false;
  const name = html("input", { maxlength: 64, required: true, autocomplete: "off" });
  const pin = html("input", { type: "password", maxlength: 128, required: true, autocomplete: "off" });
  return {
    element: [html("label", {}, "Second supervisor", name), html("label", {}, "Their PIN", pin)],
    read: () => ({ second: name.value, second_pin: pin.value }),
  };
}

async function openRuling(action, coup, seq) {
  const [label, effect] = wording(action, coup);
  const reasons = RULINGS[action][2];
  const reason = html("input", { value: reasons[0], maxlength: 500, required: true, autocomplete: "off" });
  const picker = await pickerFor(action, coup);
  const extras = [tableClear(action), secondSupervisor(action, coup)].filter(Boolean);
  if (action === "note") {
    seq = undefined; // it changes nothing, so it is saved whatever has been dealt meanwhile
    reason.value = notes.get(caller.name()) ?? "";
    reason.oninput = () => notes.set(caller.name(), reason.value);
  }

  async function send() {
    accepting = null;
    const records = [];
    const fields = Object.assign({ action, shoe: coup.shoe, coup: coup.coup, reason: reason.value }, ...extras.map(({ read }) => read()));
    for (const cards of picker?.read() ?? [{}]) {
      const answer = await call("POST", "/api/rulings", { ...fields, seq, ...cards });
      records.push(...answer.records);
      seq = answer.seq;
    }
    if (action === "note") {
      notes.delete(caller.name());
      return "Noted.";
    }
    $("story").close();
    return showOutcome(records) ? "" : `Recorded. ${label}: ${titleOf(coup).toLowerCase()}.`;
  }

  openSheet(`${label} · ${titleOf(coup).toLowerCase()}`, [
    html("p", {}, effect),
    picker && [html("p", { class: "demo-felt" }, demoFelt), picker.element],
    html("div", { class: "reasons" }, html("label", {}, action === "note" ? "Note" : "Reason", reason),
      reasons.map((text) => html("button", { type: "button", onclick: () => (reason.value = text) }, text))),
    extras.map(({ element }) => element),
  ], send);
  accepting = action === "accept" ? { hold: JSON.stringify(coup), form: reason.form } : null;
}

/** An open Accept names a winner. Once its coup has changed, those words must not stay on the screen. */
export function withdrawStale(holds) {
  if (!accepting?.form.closest("dialog[open]") || holds.some((hold) => JSON.stringify(hold) === accepting.hold)) return;
  accepting = null;
  closeDialog($("sheet"));
  announce("That coup has changed. Look at it again.");
}

/** In the demo, the cards that a visitor would see on the table. */
export function showDemoFelt(text) {
  demoFelt = text && `Demo: ${text}`;
  document.querySelector(".demo-felt")?.replaceChildren(demoFelt);
}
