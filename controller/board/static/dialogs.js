// A dialog opens and closes under a finger, so the page then ignores the second tap of a double tap.

import { html, shield } from "./dom.js";

export function openDialog(dialog) {
  shield(document.body);
  if (!dialog.open) dialog.showModal();
}

export function closeDialog(dialog) {
  if (dialog.open) shield(document.body);
  dialog.close();
}

// iOS has <dialog> only from 15.4. Before that, this gives each one `showModal()`, `close()` and `open`.
for (const dialog of document.querySelectorAll("dialog")) {
  if (dialog.showModal) continue;
  const backdrop = html("div", { class: "backdrop", hidden: true });
  const opener = (open) => () => {
    dialog.open = open;
    dialog.toggleAttribute("open", open);
    backdrop.hidden = !open;
  };
  dialog.before(backdrop);
  Object.assign(dialog, { showModal: opener(true), close: opener(false) });
}
