// The dealer's pad. A card is its rank and then its suit, and the suit uses up the rank: a double tap is one card.

import { RANKS, SUIT_NAMES, rankOf, suitSign } from "./cards.js";
import { hands } from "./coup.js";
import { $, html, once, put, redraw, shield } from "./dom.js";
import { showHeading } from "./heading.js";
import { call } from "./live.js";
import { announce, openSheet } from "./sheet.js";
import { behindSignIn } from "./signin.js";
import { payoutTable } from "./stakes.js";

const RESEND_MS = 1000;
const ANSWER_MS = 3000;

let state = { live: false };
let answered = 0; // the seq of the last answer: no word is sent until the view has caught up with it
let rank = null;
let burning = false;
let burnDue = false;
let burned = 0; // in a row; a burn shows nowhere else, and the dealer must see that each tap counted
let paying = false;
let sending = null; // what to say meanwhile
let refused = "";

/** Sends the same request until it is answered. The table takes one word for one `seq`, however often it comes. */
async function send(word, seq) {
  for (;;) {
    try {
      return await call("POST", "/api/pad/deal", { word, seq }, ANSWER_MS);
    } catch (refusal) {
      if (refusal.status && refusal.status !== 503) throw refusal;
    }
    sending = "No answer yet. Sending it again: do not retype it.";
    showKeys();
    await new Promise((resume) => setTimeout(resume, RESEND_MS));
  }
}

const busy = () => Boolean(sending) || state.seq < answered;

async function type(word, seq = state.seq) {
  if (busy()) return;
  [rank, refused, sending] = [null, "", "Sending…"];
  showKeys();
  try {
    answered = (await send(word, seq)).seq;
    burned = word.startsWith("BURN:") ? burned + 1 : 0;
    burning = burnDue;
  } catch (refusal) {
    refused = refusal.status === 401 ? "Your sign-in ended. See whether your last card is on the table." : refusal.message;
  }
  sending = null;
  showKeys();
}

let press = once(type);

function typeCard(suit) {
  press = once(type); // a key that is tapped on either side of a card is no double tap
  type(`${burning ? "BURN:" : ""}${rank}${suit}`);
}

function confirm(title, effect, word) {
  const { seq } = state;
  openSheet(title, html("p", {}, effect), async () => {
    shield($("keys"));
    type(word, seq);
  });
}

const toggleBurn = once(() => {
  burning = !burning;
  showKeys();
});

function pickRank(picked) {
  [rank, refused] = [picked, ""];
  showKeys();
}

const rankKeys = RANKS.map((one) => html("button", { onclick: () => pickRank(one) }, rankOf(one)));
const unseenKey = html("button", { id: "unseen", onclick: () => (burning ? press("BURN:?") : confirmUnseen()) });
const suitKeys = SUIT_NAMES.map(([suit, name]) =>
  html("button", { class: "HD".includes(suit) && "red", "aria-label": name, onclick: () => typeCard(suit) }, suitSign(suit)));

const confirmUnseen = () => confirm("A card not seen", "A card has left the shoe, and you cannot give its value. The coup will need a supervisor.", "?");

put($("ranks"), rankKeys, unseenKey);
put($("suits"), suitKeys);
$("take-back").onclick = () => press("UNDO");
$("result").onclick = () => press("END");
$("cut-card").onclick = () => confirm("Cut card", "The cut card is out, so this shoe is coming to its end.", "CUT");
$("new-shoe").onclick = () => confirm("New shoe", "This shoe ends and the roads are cleared. A coup being dealt is void.", "SHOE");
$("burn").onclick = () => toggleBurn();

function hint() {
  if (rank) return `${burning ? "Burn: " : ""}${rankOf(rank)} of which suit?`;
  const next = burning ? "Burn: tap its rank, or Face down" : "Tap the card's rank, then its suit";
  return burned ? `${burned} burned. ${next}` : next;
}

function showKeys() {
  $("hint").textContent = sending ?? (refused || hint());
  $("hint").className = refused ? "refused" : "";
  $("keys").className = burning ? "burning" : "";
  $("keys").hidden = !state.by_hand || paying;
  $("paid").hidden = !state.by_hand || !paying;
  rankKeys.forEach((key, n) => (key.ariaPressed = `${RANKS[n] === rank}`));
  suitKeys.forEach((key) => (key.disabled = !rank || busy()));
  unseenKey.textContent = burning ? "Face down" : "Not seen";
  $("burn").ariaPressed = `${burning}`;
  for (const key of [unseenKey, $("result"), $("burn"), $("cut-card"), $("new-shoe")]) key.disabled = busy();
  $("take-back").disabled = busy() || !state.can_take_back;
  $("result").className = state.phase === "dealing" && !state.owed ? "primary" : "";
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

function show(next) {
  state = next;
  showHeading(state, [state.message]);
  if (!state.live) return (answered = 0);

  if (state.burn_due !== burnDue) burning = burnDue = state.burn_due;
  const { player, banker, player_total, banker_total } = state;
  redraw($("felt"), { player, banker, player_total, banker_total }, hands);
  $("felt").dataset.lit = state.winner ?? state.owed ?? "";
  $("following").hidden = state.by_hand;
  showKeys();
  showPayouts();
}

const lost = () => show({ live: false });

behindSignIn({ page: $("pad"), door: "/api/pad/sign-in", url: "/api/pad/events", show, lost, say: announce });
