// The pit view: a function of the floor's state, behind a sign-in.

import { $, html, put, redraw } from "./dom.js";
import { call } from "./live.js";
import { behindSignIn } from "./signin.js";

const MANY = 36; // above this, tables are drawn small
const TROUBLES = {
  stopped: "Stopped",
  reader: "Reader fault",
  journal: "Log fault",
  unreadable: "Log unreadable",
  catching_up: "Catching up",
};
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** What is stale stays, dimmed, but nothing may go on saying that tables are online or that all is well. */
function warn(words, stale) {
  write($("trouble"), words ?? "");
  $("trouble").hidden = !words;
  $("floor").classList.toggle("stale", stale);
  if (!stale) return;
  write($("summary"), "");
  write($("open"), "Misdeals, as last known");
  document.title = "Not live · Pit view";
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function show({ now, deaf, fault, alarms, misdeals, tables, dropped, unknown }) {
  const online = new Set(tables.filter((table) => table.online).map((table) => table.table));
  const drops = Object.entries(dropped).map(([why, count]) => `${count} ${why.replaceAll("_", " ")}`);
  const newer = unknown && `${unknown} kept from newer tables`;
  const summary = `${online.size} of ${tables.length} table${tables.length === 1 ? "" : "s"} online`;
  const offline = tables.filter((table) => !table.online).map((table) => table.table).sort(byName);
  const named = offline.length && `offline: ${offline.slice(0, 8).join(", ")}${offline.length > 8 ? "…" : ""}`;
  const counted = drops.length && `messages dropped: ${drops.join(", ")}`;
  write($("summary"), [summary, named, counted, newer].filter(Boolean).join(" · "));
  write($("open"), misdeals.length ? `Open misdeals: ${misdeals.length}` : "No open misdeal");
  document.title = misdeals.length ? `(${misdeals.length}) Pit view` : "Pit view";

  const open = misdeals.map(({ since, ...rest }) => ({ ...rest, online: online.has(rest.table) }));
  list($("misdeals"), open, (each) => `${each.table} ${each.shoe} ${each.coup} ${each.kind}`, misdeal);
  list($("alarms"), alarms, (each) => `${each.number}`, alarm);
  for (const [id, items] of Object.entries({ misdeals, alarms })) {
    $(id).querySelectorAll("time").forEach((time, at) => write(time, age(now - items[at].since)));
  }

  const held = new Set(misdeals.filter((each) => each.needs_ruling).map((each) => each.table));
  const tiles = tables.map((table) => ({ ...table, held: held.has(table.table) }));
  list($("tables"), tiles.sort((a, b) => byName(a.table, b.table)), (each) => each.table, tile);
  $("tables").classList.toggle("many", tables.length > MANY);
  $("empty").hidden = tables.length > 0;
  warn(deaf ? `Not live. ${deaf}` : fault, Boolean(deaf));
}

/** Keeps each item's element, and rebuilds only those that have changed. */
function list(parent, items, key, build) {
  const had = new Map([...parent.children].map((element) => [element.dataset.key, element]));
  const elements = items.map((item) => {
    const element = had.get(key(item)) ?? html("li", { "data-key": key(item) });
    redraw(element, item, () => build(item, element));
    return element;
  });
  const before = [...had.values()];
  if (elements.length !== before.length || elements.some((each, at) => each !== before[at])) put(parent, elements);
}

function age(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return hours ? `${hours} h ${minutes} min` : minutes ? `${minutes} min ${whole % 60} s` : `${whole} s`;
}

const line = (left, right) => html("p", {}, html("span", {}, left), right);

function misdeal({ table, shoe, coup, kind, remedy, needs_ruling, online }, element) {
  element.className = needs_ruling ? "ruling" : "";
  const next = needs_ruling ? "Needs a ruling" : { notice: "Notice", void: "Void" }[remedy] ?? "With the dealer";
  return [
    line(`${table} · ${kind.replaceAll("_", " ")}`, html("time")),
    line(`Shoe ${shoe}, coup ${coup}`, online ? next : "Table offline"),
  ];
}

function alarm({ number, table, message }) {
  const acknowledge = (event) =>
    call("POST", "/api/acknowledgements", { alarm: number }).catch((refusal) => {
      event.target.textContent = `${refusal.message} Try again`;
    });
  return [
    html("b", {}, `Alarm, ${table}`),
    html("span", {}, message),
    html("time"),
    html("button", { onclick: acknowledge }, "Acknowledge"),
  ];
}

function tile({ table, name, online, trouble, behind, held, shoe, coup, pace, results }, element) {
  const warning = TROUBLES[trouble] ?? (behind && TROUBLES.catching_up);
  element.className = !online ? "offline" : held ? "held" : warning ? "warning" : "";
  const state = !online ? "Offline" : warning || (held ? "Held" : "Online");
  const bead = (winner) => html("span", { class: winner, title: winner ?? "void or held" }, winner?.[0].toUpperCase() ?? "–");
  return [
    line([html("b", {}, table), name && html("small", {}, ` ${name}`)], html("span", { class: "state" }, state)),
    line(shoe ? `Shoe ${shoe}, coup ${coup}` : "Nothing known", online && pace > 0 && `${pace}/h`),
    html("div", { class: "results" }, results.map(bead)),
  ];
}

const lost = () => warn("Not live. Reconnecting to the pit.", true);

behindSignIn({ page: $("pit"), url: "/api/floor/events", show, lost, say: (words) => warn(words, true) });
