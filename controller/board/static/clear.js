// Table clear: a person looks at the felt, and the table finds its place again.

import { html } from "./dom.js";
import { call } from "./live.js";
import { openSheet } from "./sheet.js";

export const CLEAR_FELT = "No card is on the felt, and the next card out of the shoe begins a coup.";

/** The table refuses it if anything has come since the view `seq`. */
export function openTableClear(url, seq) {
  openSheet("Table clear", html("p", {}, CLEAR_FELT), async () => {
    await call("POST", url, { button: "clear", seq });
    return "Table clear was given.";
  });
}
