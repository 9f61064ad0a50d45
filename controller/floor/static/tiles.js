// Each table's tile, and what the tables add up to.

import { line } from "./accounts.js";
import { html } from "./dom.js";

const MOST_NAMED = 8;
const TROUBLES = new Map(Object.entries({
  stopped: "Stopped",
  reader: "Reader fault",
  journal: "Log fault",
  unreadable: "Log unreadable",
  catching_up: "Catching up",
}));
const byName = new Intl.Collator("en", { numeric: true }).compare;
const words = (name) => (name === "lcd" ? "LCD" : name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()));
const named = (tiles) => tiles.slice(0, MOST_NAMED).map((each) => each.table).join(", ") + (tiles.length > MOST_NAMED ? "…" : "");

/** Why a table is not simply in play. The tile and the header both go by this. */
function trouble({ online, trouble, behind }) {
  if (!online) return "Offline";
  if (trouble) return TROUBLES.get(trouble) ?? words(trouble);
  return behind ? TROUBLES.get("catching_up") : "";
}

/** Tiles with the same `key`, the largest group first. Those with no key are left out. */
function groups(tiles, key) {
  const found = new Map();
  for (const tile of tiles.filter(key)) {
    if (!found.has(key(tile))) found.set(key(tile), []);
    found.get(key(tile)).push(tile);
  }
  return [...found].sort(([, a], [, b]) => b.length - a.length);
}

export function tilesOf({ tables, misdeals, alarms }, live) {
  const held = new Set(misdeals.filter((each) => each.needs_ruling).map((each) => each.table));
  const alarmed = new Set(alarms.map((each) => each.table));
  const [first, second] = groups(tables, (each) => each.rules);
  const usual = second && first[1].length === second[1].length ? null : first?.[0];
  return [...tables].sort((a, b) => byName(a.table, b.table)).map((table) => ({
    ...table,
    live,
    trouble: trouble(table),
    held: held.has(table.table),
    alarmed: alarmed.has(table.table),
    odd: Boolean(table.rules) && table.rules !== usual,
  }));
}

/** A table is online if both its uplink and its daemon answer. */
export function census(tiles) {
  const online = tiles.filter((each) => each.online && each.trouble !== TROUBLES.get("stopped"));
  return [
    `${online.length} of ${tiles.length} table${tiles.length === 1 ? "" : "s"} online`,
    ...groups(tiles, (each) => each.trouble).map(([trouble, those]) => `${trouble.toLowerCase()}: ${named(those)}`),
  ];
}

export function differingRules(tiles) {
  const sets = groups(tiles, (each) => each.rules);
  if (sets.length < 2) return "";
  const listed = sets.slice(0, MOST_NAMED).map(([rules, those]) => `${rules} at ${named(those)}`);
  const more = sets.length > MOST_NAMED ? `; and ${sets.length - MOST_NAMED} more` : "";
  return `The tables' rules differ: ${listed.join("; ")}${more}. "shoectl house" at a table gives its rules in words.`;
}

const WARNINGS = { damage: "Journal damaged", backup: "Backup overdue", disk: "Disk filling" };

export function tile(told, element) {
  const { table, name, live, online, trouble, held, alarmed, shoe, coup, pace, results, ruled } = told;
  const current = live && online;
  element.className = !live ? "unknown" : !online ? "offline" : held || alarmed ? "held" : trouble ? "warning" : "";
  const state = !live ? "Not live" : trouble || (held ? "Held" : "Online");
  const bead = (winner, at) =>
    html("span", { "data-winner": winner, class: ruled[at] && "ruled", title: ruled[at] || (winner ?? "void or held") },
      winner?.[0]?.toUpperCase() ?? "–");
  const tags = [
    alarmed && "Alarm",
    told.by_hand && "Dealt by hand",
    current && !told.following && "Place lost",
    told.odd && `Rules ${told.rules}`,
    ...(current ? told.faults.map((part) => `${words(part)} fault`) : []),
    ...told.warnings.map((subject) => WARNINGS[subject] ?? words(subject)),
  ].filter(Boolean);
  return html("a", { href: `#table/${table}` },
    line(html("span", {}, html("b", {}, table), name && html("small", {}, ` ${name}`)), html("span", { class: "state" }, state)),
    line(html("span", {}, shoe ? `Shoe ${shoe}, coup ${coup}` : "Nothing known"), current && pace > 0 && html("span", {}, `${pace}/h`)),
    live && told.last_heard && html("span", { class: "heard" }, `Last heard ${told.last_heard}`),
    html("div", { class: "results" }, results.map(bead)),
    tags.length > 0 && html("p", { class: "tags" }, tags.map((tag) => html("span", {}, tag))));
}
