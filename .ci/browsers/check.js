// Holds each page, and every file that it loads, to the oldest browsers that it is for. Run it with `npm test`.

import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { linter } from "./lint.js";

// What a page may use all the same.
const allowed = [
  "wakeLock", // asked for only where it exists
  "showModal", "selectors.backdrop", "selectors.backdrop.dialog", // dialogs.js stands in for these
  "properties.outline", // an old browser draws it with square corners
  "properties.paint-order", // Chrome lacked it only outside SVG
  "properties.user-select", // given with its prefix too
  "cursor", "selectors.focus-visible", "properties.color-scheme", // the browser's own look will do
  "properties.content-visibility", "properties.contain-intrinsic-size", // only for speed
];
const OLDEST = {
  scoreboard: { chrome: "69", ios: "15.0", ecmaVersion: 2019, allowed },
  staff: { chrome: "88", ios: "15.0", ecmaVersion: 2021, allowed },
};
const lint = Object.fromEntries(Object.entries(OLDEST).map(([audience, browsers]) => [audience, linter(browsers)]));

const folderOf = (part) => new URL(`../../controller/${part}/static/`, import.meta.url);
const read = (part, name) => readFileSync([part, "web"].map((each) => new URL(name, folderOf(each))).find(existsSync), "utf8");

/** The scripts and style sheets that a file loads, and those that they load. */
function loadedBy(part, name, found = new Set()) {
  for (const [, loaded] of read(part, name).matchAll(/"(?:\.|\/static)\/([\w-]+\.(?:js|css))"/g)) {
    if (!found.has(loaded)) loadedBy(part, loaded, found.add(loaded));
  }
  return found;
}

for (const part of ["board", "floor"]) {
  for (const page of readdirSync(folderOf(part)).filter((name) => name.endsWith(".html"))) {
    test(page, async () => {
      const [, audience] = read(part, page).match(/data-for="(\w+)"/);
      const files = [...loadedBy(part, page)];
      assert.ok(files.includes("browser.js") && files.includes("dom.js"));
      const faults = await Promise.all(files.map((name) => lint[audience](name, read(part, name))));
      assert.deepEqual(faults.flat(), []);
    });
  }
}

test("any browser can read the script that turns an old one away", async () => {
  const es5 = linter({ ...OLDEST.staff, ecmaVersion: 5, sourceType: "script" });
  assert.deepEqual(await es5("browser.js", read("web", "browser.js")), []);
});

for (const [audience, name, code] of [
  ["scoreboard", "a.js", "element.replaceChildren();"],
  ["scoreboard", "a.js", "mark?.column;"],
  ["scoreboard", "a.css", "p { width: min(1rem, 2vw); }"],
  ["staff", "a.js", "marks.at(-1);"],
  ["staff", "a.js", "AbortSignal.timeout(1);"],
  ["staff", "a.css", "p { color: color-mix(in srgb, red, black); }"],
  ["staff", "a.css", "p:has(b) { color: red; }"],
  ["staff", "a.css", "p { height: 100dvh; }"],
]) {
  test(`the ${audience} may not use ${code}`, async () => assert.notDeepEqual(await lint[audience](name, code), []));
}
