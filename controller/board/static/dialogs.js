// iOS has <dialog> only from 15.4. Before that, this gives each one `showModal()`, `close()` and `open`.

import { html } from "./dom.js";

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
