// The sheet on which a change is confirmed, and the passing word that follows it.

import { closeDialog, openDialog } from "./dialogs.js";
import { $, html, put } from "./dom.js";

const NOT_LIVE = "Not live. This sheet is kept, and can be confirmed when the table is back.";

let live = true;
let refresh = () => {};

/** `send()` resolves to the words to announce, if any, or rejects with why not, which the sheet then shows. */
export function openSheet(title, content, send) {
  const sheet = $("sheet");
  const error = html("p", { role: "alert" });
  const confirm = html("button", { class: "primary" }, "Confirm");
  let [sending, refused] = [false, ""];

  function show() {
    confirm.disabled = sending || !live;
    error.textContent = live ? refused : NOT_LIVE;
  }

  async function onsubmit(event) {
    event.preventDefault();
    [sending, refused] = [true, ""];
    show();
    try {
      const done = await send();
      if (form.isConnected) closeDialog(sheet);
      if (done) announce(done);
    } catch (refusal) {
      refused = refusal.message;
      if (!sheet.open || !form.isConnected) announce(refused);
    }
    sending = false;
    show();
  }

  // The heading takes the focus, or a tablet would raise its keyboard over the sheet.
  const form = html("form", { onsubmit },
    html("h2", { tabindex: -1, autofocus: true }, title), content,
    html("footer", {}, error, html("button", { type: "button", onclick: () => closeDialog(sheet) }, "Cancel"), confirm));
  refresh = show;
  show();
  openDialog(put(sheet, form));
}

export function setSheetLive(now) {
  live = now;
  refresh();
}

let fading;

export function announce(text) {
  put($("done"), text).hidden = false;
  clearTimeout(fading);
  fading = setTimeout(() => ($("done").hidden = true), 4000);
}
