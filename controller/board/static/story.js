// One coup, card by card, with the rulings that it allows. It follows the table while it is open.

import { UNSEEN, nameOf } from "./cards.js";
import { hands, outcome, sentence, standing, titleOf } from "./coup.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { $, html, redraw } from "./dom.js";
import { dateOf, misdealName, timeOf, zoneName } from "./house.js";
import { call } from "./live.js";
import { RULINGS, rulingButton } from "./ruling.js";
import { announce } from "./sheet.js";
import { payoutTable, stakeTable } from "./stakes.js";

let open = null; // the coup
let latest = { seq: 0, holds: [] };
let asked = 0;

export function followStory({ staff, health }) {
  const changed = health.seq !== latest.seq;
  latest = { seq: health.seq, holds: staff.holds };
  if (changed && $("story").open) load().catch(() => (latest.seq = 0));
}

export function openStory({ shoe, coup }) {
  open = { shoe, coup };
  load().then(() => openDialog($("story")), (refusal) => announce(refusal.message));
}

/** The story is at least as new as the `seq` that is put on it. */
async function load() {
  const [turn, { seq, holds }] = [++asked, latest];
  const story = await call("GET", `/api/coups/${open.shoe}/${open.coup}`);
  if (turn !== asked) return;
  const hold = holds.find((one) => one.shoe === story.shoe && one.coup === story.coup);
  const scrolled = $("story").scrollTop;
  redraw($("story"), [story, hold], () => told(story, hold));
  $("story").scrollTop = scrolled;
  $("story").dataset.seq = seq;
}

/** A hold's rulings. Confirming a void does all that Void would. */
export const holdButtons = (hold) =>
  hold.actions.filter((action) => action !== "void" || hold.status !== "void").map((action, n) => rulingButton(action, hold, { primary: n === 0 }));

function drawn({ time, card, withheld, place, surplus, rule, note }, n) {
  const whose = place ? `${place[0] === "P" ? "Player" : "Banker"}'s card ${place[1]}` : surplus ? "Surplus card" : "Card";
  const face = withheld ? "withheld" : card === UNSEEN ? "value not known" : nameOf(card);
  return [time, `${whose}: ${face}`, n >= 4 && rule, note];
}

function recorded(record) {
  switch (record.type) {
    case "coup":
      return [outcome(record), record.free_hand && "A free hand.", record.revision > 1 && "Revised."];
    case "void":
      return [record.reason === "ruling" ? "Void, by a ruling" : `Void: ${misdealName(record.reason)}`];
    case "held":
      return [`Held for a supervisor: ${record.kinds.map(misdealName).join(", ")}`];
    case "misdeal":
      return [misdealName(record.kind), record.message];
    case "ruling": {
      const what = record.action === "note" ? "Note" : (RULINGS[record.action]?.[0] ?? sentence(record.action));
      return record.key_switch ? [`${what}, by the key switch`] : [`${what}, by ${record.by}`, record.reason];
    }
    default:
      return [record.reason ?? record.text];
  }
}

function told(story, hold) {
  const began = [...story.cards, ...story.records, ...story.frames].find(({ time }) => time)?.time;
  const when = (time) => [timeOf(time), dateOf(time) !== dateOf(began) && html("small", {}, dateOf(time))];
  const moments = (all) =>
    html("ol", {}, all.map(([time, text, ...small]) =>
      html("li", {}, html("time", {}, time && when(time)), html("p", {}, text, html("small", {}, small.filter(Boolean).join(" "))))));
  const actions = { settled: ["correct", "key-in", "void", "insert"], void: ["key-in", "insert"] }[story.status] ?? [];
  const remarks = [
    began && `${dateOf(began)}, ${zoneName()} time.`,
    !story.clock_synced && "The clock was not synchronised, so times may be wrong.",
    story.source === "hand" && "Dealt by hand.",
    !story.standard_tableau && "The third-card rules were not the standard ones.",
    story.round && `Round ${story.round}.`,
    story.dealer && `Dealer ${story.dealer}.`,
    story.pack && `Pack ${story.pack}.`,
  ];
  return html("article", {},
    html("h2", { tabindex: -1, autofocus: true }, `${titleOf(story)}: ${standing(story)}`),
    html("p", { class: "quiet" }, remarks.filter(Boolean).join(" ")),
    hands(story),
    moments(story.cards.map(drawn)),
    html("p", {}, story.last_rule),
    moments(story.records.map((record) => [record.time, ...recorded(record)])),
    payoutTable(story) || stakeTable("Stakes", story.bets, story),
    html("details", {}, html("summary", {}, "What the table heard"), moments(story.frames.map(({ time, what, raw }) => [time, what, raw]))),
    html("footer", {}, hold ? holdButtons(hold) : actions.map((action) => rulingButton(action, story)), rulingButton("note", story),
      html("button", { class: !hold && "primary", onclick: () => closeDialog($("story")) }, "Close")));
}
