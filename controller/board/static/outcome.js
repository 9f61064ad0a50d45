// What the last ruling came to: the winner and the money. It stays until it is put away.

import { standing, titleOf } from "./coup.js";
import { $, html, redraw, shield } from "./dom.js";
import { call } from "./live.js";
import { payoutTable } from "./stakes.js";

const DECIDING = ["accept", "void", "enter", "correct", "key-in"];

let decided = null; // the path of that coup's story
let asked = 0;

const decides = ({ type, action, after }) =>
  type === "coup" || type === "void" || (DECIDING.includes(action) && ["settled", "void"].includes(after.status));

/** False if these records decided no coup. */
export function showOutcome(records) {
  const record = records.find(decides);
  decided = record ? `/api/coups/${record.shoe}/${record.coup}` : null;
  refreshOutcome().then(() => record && $("outcome").scrollIntoView({ block: "nearest" }));
  return Boolean(record);
}

/** Someone else may rule on the coup again. */
export async function refreshOutcome() {
  const turn = ++asked;
  const story = decided && (await call("GET", decided).catch((refusal) => ({ error: refusal.message })));
  if (turn === asked) redraw($("outcome"), story, () => story && [told(story), html("button", { onclick: putAway }, "Done")]);
}

function putAway() {
  shield(document.body);
  showOutcome([]);
}

function told(story) {
  if (story.error) return html("p", { role: "alert" }, `The ruling is recorded, but its result could not be fetched. ${story.error}`);
  const unrecorded = story.status === "void" ? "Return every stake. None was recorded here." : "No stakes were recorded.";
  return [html("h2", {}, `${titleOf(story)}: ${standing(story)}`), payoutTable(story) || html("p", {}, unrecorded)];
}
