// The dealer's pad. A card is its rank and then its suit, and the suit uses up the rank: a double tap is one card.

import { RANKS, SUIT_NAMES, UNSEEN, labelOf, rankOf, suitSign } from "./cards.js";
import { hands } from "./coup.js";
import { openTableClear } from "./clear.js";
import { $, html, once, put, redraw, shield } from "./dom.js";
import { showHeading } from "./heading.js";
import { call } from "./live.js";
import { queue, resume, send, sendFor, slow, understood } from "./sending.js";
import { announce, openSheet } from "./sheet.js";
import { behindSignIn } from "./signin.js";
import { payoutTable } from "./stakes.js";

let state = { live: false };
let answered = 0; // the seq of the last answer, which the view may not have caught up with
let rank = null;
let burning = false;
let burnDue = false;
let burned = 0; // in a row; a burn shows nowhere else, and the dealer must see that each tap counted
let paying = false;
let typed = []; // this coup's cards. The table does not tell those that are face down
let checking = false;

const seen = () => Math.max(state.seq, answered);
const busy = () => queue.taps.length > 0 || state.seq < answered;

function type(tap, seq = seen()) {
  [rank, burning] = [null, burnDue];
  send(tap, seq);
}

function taken(word, seq) {
  answered = seq;
  burned = word.startsWith("BURN:") ? burned + 1 : 0;
  if (word === "UNDO") typed.pop();
  else if (word.length <= UNSEEN.length) typed.push(word);
}

/** Only while the key is held, since the players can see the pad. */
function check(held) {
  checking = held;
  showKeys();
}

/** After a reload, or where a reader gave the first cards, the pad knows only the last of them. */
function typedWords() {
  const onTheFelt = state.player.length + state.banker.length;
  const known = typed.slice(-onTheFelt).map((word) => (word === "?" ? word : labelOf(word)));
  return `You typed: ${[...Array(onTheFelt - known.length).fill("…"), ...known].join(" ")}`;
}

const keys = () => once((word) => type({ word }));
let press = keys();

function typeCard(suit) {
  press = keys(); // a key that is tapped on either side of a card is no double tap
  const card = rank + suit;
  type(burning === burnDue ? { card } : { word: burning ? `BURN:${card}` : card });
}

function confirm(title, effect, word) {
  const before = seen();
  const behindOthers = busy();
  openSheet(title, html("p", {}, effect), async () => type({ word }, behindOthers ? seen() : before));
}

const toggleBurn = once(() => {
  burning = !burning;
  showKeys();
});

function pickRank(picked) {
  rank = picked;
  showKeys();
}

const rankKeys = RANKS.map((one) => html("button", { onclick: () => pickRank(one) }, rankOf(one)));
const unseenKey = html("button", { id: "unseen", onclick: () => (burning ? press("BURN:?") : confirmUnseen()) });
const suitKeys = SUIT_NAMES.map(([suit, name]) =>
  html("button", { class: "HD".includes(suit) && "red", "aria-label": name, onclick: () => typeCard(suit) }, suitSign(suit)));

const WINNERS = ["player", "tie", "banker"];
const callKeys = WINNERS.map((winner) => $(`call-${winner}`));

/** A button is never queued or sent again: late, it could belong to another coup. */
const push = once((button) =>
  call("POST", "/api/pad/press", { button, seq: seen() }).then(({ seq }) => (answered = seq), (refusal) => announce(refusal.message)));

const confirmUnseen = () => confirm("A card not seen", "A card has left the shoe, and you cannot give its value. The coup will need a supervisor.", "?");

put($("ranks"), rankKeys, unseenKey);
put($("suits"), suitKeys);
$("take-back").onclick = () => press("UNDO");
callKeys.forEach((key, n) => (key.onclick = () => (state.by_hand ? press(`END:${"PTB"[n]}`) : push(WINNERS[n]))));
$("bets").onclick = () => push(state.betting === "open" ? "bets-closed" : "bets-open");
$("table-clear").onclick = () => openTableClear("/api/pad/press", seen());
$("cut-card").onclick = () => confirm("Cut card", "The cut card is out, so this shoe is coming to its end.", "CUT");
$("new-shoe").onclick = () => confirm("New shoe", "This shoe ends and the roads are cleared. A coup being dealt waits for a supervisor.", "SHOE");
$("burn").onclick = () => toggleBurn();
$("check").onpointerdown = () => check(true);
$("check").onpointerup = $("check").onpointerleave = $("check").onpointercancel = () => check(false);

function hint() {
  if (!state.by_hand) return "The reader gives the cards";
  if (checking && !$("check").hidden) return typedWords();
  if (rank) return `${burning ? "Burn: " : ""}${rankOf(rank)} of which suit?`;
  if (busy()) return "Sending…";
  const next = burning ? "Burn: tap its rank, or Face down" : "Tap the card's rank, then its suit";
  return burned ? `${burned} burned. ${next}` : next;
}

/** The players can see the pad, so this counts the taps and names no card. */
function showWaiting() {
  const { length } = queue.taps;
  const words = `No answer yet. ${length === 1 ? "1 tap is" : `${length} taps are`} waiting to be sent. Do not retype.`;
  const stuck = length > 0 && (slow || !state.live);
  put($("waiting"), stuck && words);
  $("hint").textContent = stuck && !rank ? words : hint();
  $("hint").className = stuck ? "stuck" : "";
  redraw($("untaken"), queue.lost, (lost) => {
    if (lost) shield($("untaken"));
    return lost && [html("h2", {}, lost), html("button", { onclick: goOn }, "I have compared the screen with the felt")];
  });
}

function goOn() {
  rank = null;
  shield($("keys"));
  understood();
}

function showKeys() {
  $("check").hidden = !(state.live && state.by_hand && state.phase === "dealing" && state.player.includes(UNSEEN));
  showWaiting();
  $("keys").className = !state.by_hand ? "by-reader" : burning ? "burning" : "";
  $("keys").hidden = paying || Boolean(queue.lost);
  $("paid").hidden = !paying || Boolean(queue.lost);
  rankKeys.forEach((key, n) => (key.ariaPressed = `${RANKS[n] === rank}`));
  suitKeys.forEach((key) => (key.disabled = !rank));
  unseenKey.textContent = burning ? "Face down" : "Not seen";
  $("burn").ariaPressed = `${burning}`;
  $("take-back").disabled = !busy() && !state.can_take_back;
  // While a card is face down, the table does not say whether another is owed.
  const complete = state.phase === "dealing" && !state.owed && ![...state.player, ...state.banker].includes(UNSEEN);
  $("closing").className = complete && state.awaits_call ? "due" : "";
  callKeys.forEach((key) => (key.disabled = !state.awaits_call && !busy()));
  $("table-clear").disabled = state.following;
  $("table-clear").className = state.following ? "" : "primary";
  $("bets").textContent = state.betting === "open" ? "No more bets" : "Open bets";
  $("bets").disabled = !state.following || state.phase === "dealing" || busy();
}

function setPaying(now) {
  paying = now;
  shield($(paying ? "paid" : "keys"));
  showKeys();
}

$("paid").onclick = () => setPaying(false);

let [paid, asked] = [undefined, 0];

/** They stay for as long as their coup is on the felt. Where the keys would hide some, the keys wait. */
async function showPayouts() {
  const key = JSON.stringify([state.shoe, state.coup, state.payouts]);
  if (key === paid) return;
  paid = key;
  const turn = ++asked;
  put($("payouts"));
  if (paying) setPaying(false);
  const coup = state.payouts.length > 0 && (await call("GET", "/api/pad/payouts").catch(() => (paid = undefined)));
  if (!coup || turn !== asked) return;
  put($("payouts"), payoutTable(coup));
  const stacked = $("keys").offsetTop > $("table").offsetTop;
  if (stacked && $("table").scrollHeight > $("table").clientHeight) setPaying(true);
}

const remarks = () => [
  state.winner && state.misdeal && `The misdeal lamp is on for coup ${state.misdeal_coup}.`,
  state.next_free && `Coup ${state.next_coup} is a free hand: it settles no wager.`,
  state.message,
];

function show(next) {
  state = next;
  showHeading(state, remarks());
  if (!state.live) {
    answered = 0;
    return showWaiting();
  }

  if (state.phase !== "dealing" && !busy()) typed = [];
  if (state.burn_due !== burnDue) burning = burnDue = state.burn_due;
  const { player, banker, player_total, banker_total } = state;
  redraw($("felt"), { player, banker, player_total, banker_total }, hands);
  $("felt").dataset.lit = state.winner ?? state.owed ?? "";
  showKeys();
  showPayouts();
}

const lost = () => show({ live: false });

sendFor({ state: () => state, changed: showKeys, taken });
behindSignIn({ page: $("pad"), door: "/api/pad/sign-in", url: "/api/pad/events", show, lost, say: announce, entered: resume });
