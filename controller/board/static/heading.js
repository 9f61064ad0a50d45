// The top of the console and of the pad: whether it is live, the table's place, and the dealer's next step.

import { $, html, redraw } from "./dom.js";
import { setSheetLive } from "./sheet.js";

export function showHeading(state, remarks) {
  $("lost").hidden = state.live;
  $("live").hidden = $("place").hidden = !state.live;
  setSheetLive(state.live);
  if (!state.live) return;
  $("name").textContent = state.name || state.table;
  $("place").textContent = `Shoe ${state.shoe} · coup ${state.coup}`;
  $("step").className = state.fault || state.misdeal || (!state.following && state.phase !== "burn") ? "alarm" : "";
  redraw($("step"), [state.prompt, remarks], () => [html("h2", {}, state.prompt), remarks.map((text) => text && html("p", {}, text))]);
}
