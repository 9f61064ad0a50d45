// Turns an old browser away, and keeps the screen awake. Every browser must be able to run this file, so it is ES5.

(function () {
  // Each tests for something that came with the oldest browser that .ci/browsers checks such a page against.
  var NEEDS = {
    scoreboard: { met: Boolean([].flat), words: "Chrome 69" },
    staff: { met: Boolean(window.CSS && CSS.supports("aspect-ratio", "1")), words: "Chrome 88 or iOS 15" }
  };
  var needs = NEEDS[document.documentElement.getAttribute("data-for")];

  if (!needs.met) {
    var notice = document.body.appendChild(document.createElement("p"));
    notice.id = "too-old";
    notice.appendChild(document.createTextNode("This browser is too old. This page needs at least " + needs.words + "."));
    document.body.className = "too-old";
    return;
  }

  // The browser ends the lock when the page is hidden, and Safari gives one only after a tap.
  var lock = null;

  function stayAwake() {
    if (!navigator.wakeLock || document.hidden || lock) return;
    lock = navigator.wakeLock.request("screen").then(function (held) { held.onrelease = forget; }, forget);
  }

  function forget() {
    lock = null;
  }

  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);
  document.addEventListener("click", stayAwake);
})();
