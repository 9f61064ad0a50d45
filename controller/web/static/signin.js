// A page that follows one stream from behind a sign-in: the console, the pad and the pit view.

import { $, html, put } from "./dom.js";
import { call, caller, follow } from "./live.js";

const NO_TLS = "This address has no TLS, so others could read your PIN. Use the https:// address. A technician sets it up with `shoectl tls`.";

let unfollow = null;
let putAside = null; // the dialogs that were open when a sign-in ended, and whose they were

const field = (label, attributes) =>
  html("label", {}, label, html("input", { autocomplete: "off", maxlength: 200, required: true, ...attributes }));

document.body.prepend(html("form", { id: "sign-in", class: "sign-in", method: "post", hidden: true },
  html("h1", {}, document.title),
  field("Name", { name: "who", autocapitalize: "none", spellcheck: "false" }),
  field("PIN or password", { name: "pin", type: "password" }),
  html("p", { id: "sign-in-error", role: "alert" }),
  html("button", { class: "primary" }, "Sign in")));

/**
 * Shows the sign-in form or else `page`, and follows `url` while signed in. `lost()` is called whenever the last
 * state is no longer live, `say(words)` when signing out fails, and `entered(stillIn)` after each sign-in.
 * `door` is the route that signs in.
 */
export function behindSignIn({ page, url, show, lost, say, entered, door = "/api/sign-in" }) {
  function signedIn(name) {
    $("sign-in").hidden = true;
    page.hidden = false;
    $("who").textContent = name;
    if (putAside?.name === name) putAside.dialogs.forEach((dialog) => dialog.showModal());
    putAside = null;
    const stream = (unfollow = follow(url, show, dropped));
    entered?.(() => stream === unfollow);
  }

  function signedOut(why = "") {
    unfollow?.();
    unfollow = null;
    putAside = { name: $("who").textContent, dialogs: [...page.querySelectorAll("dialog[open]")] };
    putAside.dialogs.forEach((dialog) => dialog.close());
    page.hidden = true;
    $("sign-in").hidden = false;
    $("sign-in-error").textContent = why;
  }

  /** All the windows of a browser share one sign-in, so it may have ended, or become somebody else's. */
  async function checkName() {
    const asking = unfollow;
    const answer = asking && (await call("GET", door).catch(() => null));
    if (!answer || asking !== unfollow || answer.name === caller.name()) return;
    signedOut(answer.name ? `Your sign-in has ended, because ${answer.name} signed in on this browser.` : "Your sign-in has ended.");
  }

  /** A stream does not say why it ended. */
  function dropped() {
    lost();
    checkName();
  }

  if (!isSecureContext) {
    put($("sign-in"), html("h1", {}, document.title), html("p", { role: "alert" }, NO_TLS)).hidden = false;
    return;
  }

  Object.assign(caller, { name: () => (page.hidden ? "" : $("who").textContent), doubted: checkName });

  $("sign-in").onsubmit = async (event) => {
    event.preventDefault();
    const { who, pin } = event.target.elements;
    const button = event.target.querySelector("button");
    button.disabled = true;
    try {
      signedIn((await call("POST", door, { name: who.value, pin: pin.value })).name);
    } catch (refusal) {
      $("sign-in-error").textContent = refusal.message;
      pin.focus();
    }
    pin.value = "";
    button.disabled = false;
  };

  $("sign-out").onclick = () =>
    call("DELETE", door).then(() => location.reload(), (refusal) => say(`Not signed out. ${refusal.message}`));

  call("GET", door).then(({ name }) => (name ? signedIn(name) : signedOut()), (refusal) => signedOut(refusal.message));
}
