// A page that follows one stream from behind a sign-in: the console, and the pit view.

import { $ } from "./dom.js";
import { call, follow } from "./live.js";

let unfollow = null;

/**
 * Shows the sign-in form or else `page`, and follows `url` while signed in. `lost()` is called whenever the last
 * state is no longer live, `say(words)` when signing out fails, and `entered(stillIn)` after each sign-in.
 */
export function behindSignIn({ page, url, show, lost, say, entered }) {
  function signedIn(name) {
    $("sign-in").hidden = true;
    page.hidden = false;
    $("who").textContent = name;
    const stream = (unfollow = follow(url, show, dropped));
    entered?.(() => stream === unfollow);
  }

  function signedOut(why = "") {
    unfollow?.();
    unfollow = null;
    page.hidden = true;
    $("sign-in").hidden = false;
    $("sign-in-error").textContent = why;
  }

  /** A stream does not say why it ended, so ask whether the sign-in did. */
  async function dropped() {
    lost();
    const asking = unfollow;
    const answer = await call("GET", "/api/sign-in").catch(() => null);
    if (answer && !answer.name && asking === unfollow) signedOut("Your sign-in has ended.");
  }

  $("sign-in").onsubmit = async (event) => {
    event.preventDefault();
    const { who, pin } = event.target.elements;
    const button = event.target.querySelector("button");
    button.disabled = true;
    try {
      signedIn((await call("POST", "/api/sign-in", { name: who.value, pin: pin.value })).name);
    } catch (refusal) {
      $("sign-in-error").textContent = refusal.message;
      pin.focus();
    }
    pin.value = "";
    button.disabled = false;
  };

  $("sign-out").onclick = () =>
    call("DELETE", "/api/sign-in").then(() => location.reload(), (refusal) => say(`Not signed out. ${refusal.message}`));

  call("GET", "/api/sign-in").then(({ name }) => (name ? signedIn(name) : signedOut()), (refusal) => signedOut(refusal.message));
}
