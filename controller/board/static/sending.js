// The dealer's taps on their way to the table: in order, each once, and kept through a reload.

import { call, caller } from "./live.js";

const RESEND_MS = 1000;
const ANSWER_MS = 3000;
const CATCH_UP_MS = 50;

/** `taps` wait to be taken. `seq` is what the first of them follows. `lost` says what became of some that were not. */
export const queue = JSON.parse(sessionStorage.getItem("queue")) ?? { taps: [], seq: 0, name: "", lost: "" };

export let slow = false; // the first tap has gone unanswered
let working = false;
let pad;

/** `state()` gives the table's view. `changed()` is called at each step, and `taken(word)` for each tap that counted. */
export const sendFor = (callbacks) => (pad = callbacks);

function change(fields) {
  sessionStorage.setItem("queue", JSON.stringify(Object.assign(queue, fields)));
  pad.changed();
}

export const understood = () => change({ lost: "" });

/** A tap is `{ word }`, or a `{ card }` that is a burn only if one is due when its turn comes. */
export function send(tap, seq) {
  if (queue.lost) return;
  const first = queue.taps.length ? {} : { seq, name: caller.name() };
  change({ ...first, taps: [...queue.taps, tap] });
  resume();
}

export async function resume() {
  if (working) return;
  working = true;
  try {
    while (queue.taps.length) await sendFirst();
  } catch (refusal) {
    const taps = queue.taps.length === 1 ? "Your last tap" : `Your last ${queue.taps.length} taps`;
    // A tap that was sent twice may have been taken the first time.
    change({ taps: [], lost: `${taps} ${queue.taps[0].tries > 1 ? "may not have counted" : "did not count"}. ${refusal.message}` });
  }
  working = slow = false;
  pad.changed();
}

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/** A live view that stays behind is of another journal, and then the table refuses the tap. */
async function viewCaughtUp() {
  for (let waited = 0; !pad.state().live || (pad.state().seq < queue.seq && waited < ANSWER_MS); ) {
    await pause(CATCH_UP_MS);
    waited = pad.state().live ? waited + CATCH_UP_MS : 0;
  }
}

/** The table takes one word for one `seq`, however often it comes. */
async function sendFirst() {
  const [tap] = queue.taps;
  if (queue.name !== caller.name()) throw new Error(`${queue.name} is no longer signed in.`);
  if (!tap.word) {
    await viewCaughtUp();
    tap.word = pad.state().burn_due ? `BURN:${tap.card}` : tap.card;
  }
  tap.tries = (tap.tries ?? 0) + 1;
  change({});
  try {
    const { seq } = await call("POST", "/api/pad/deal", { word: tap.word, seq: queue.seq }, ANSWER_MS);
    slow = false;
    pad.taken(tap.word, seq);
    change({ taps: queue.taps.slice(1), seq });
  } catch (refusal) {
    if (refusal.status && refusal.status !== 503) throw refusal;
    slow = true;
    pad.changed();
    await pause(RESEND_MS);
  }
}
