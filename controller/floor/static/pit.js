// The pit view: a function of the floor's state, behind a sign-in. Open misdeals and alarms stay on every sheet.

import { acknowledgedAlarms, alarm, coup, incident, link, openMisdeal } from "./accounts.js";
import { $, html, put, redraw } from "./dom.js";
import { call } from "./live.js";
import { behindSignIn } from "./signin.js";
import { census, differingRules, tile, tilesOf } from "./tiles.js";

const MANY = 36; // above this, tables are drawn small
const MANY_MISDEALS = 16; // above this they are drawn short, or the newest would be off a wall monitor
const PAUSE_MS = 1000; // after an acknowledgement, as the next alarm moves under the pointer

let last = null; // the floor, as last heard
let asking = false;
let paused = false;

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function say(element, text) {
  write(element, text ?? "");
  element.hidden = !text;
}

/** What is not live stays, dimmed, but nothing may go on saying that tables are online or that all is well. */
function show(floor) {
  last = floor;
  const { now, deaf, fault, alarms, misdeals, recent, acknowledged, dropped, unknown } = floor;
  const tiles = tilesOf(floor, !deaf);
  say($("trouble"), deaf ? `Not live. ${deaf}` : fault);
  $("floor").classList.toggle("stale", Boolean(deaf));

  const drops = Object.entries(dropped).map(([why, count]) => `${count} ${why.replaceAll("_", " ")}`);
  const counts = [drops.length && `messages dropped: ${drops.join(", ")}`, unknown && `${unknown} kept from newer tables`];
  write($("summary"), deaf ? "" : [...census(tiles), ...counts].filter(Boolean).join(" · "));

  const crowded = tiles.filter((each) => each.unlisted);
  const open = crowded.reduce((sum, each) => sum + each.unlisted, misdeals.length);
  write($("open"), deaf ? "Misdeals, as last known" : open ? `Open misdeals: ${open}` : "No open misdeal");
  document.title = deaf ? "Not live · Pit view" : open ? `(${open}) Pit view` : "Pit view";
  $("unlisted").hidden = !crowded.length;
  redraw($("unlisted"), crowded.map(({ table, unlisted }) => [table, unlisted]), (each) =>
    each.map(([table, unlisted]) => [link(table), ` has ${unlisted} more than are shown. `]));

  const online = new Set(tiles.filter((each) => each.online).map((each) => each.table));
  const cards = misdeals.map(({ since, ...rest }) => ({ ...rest, unheard: !deaf && !online.has(rest.table) && "Table offline" }));
  list($("misdeals"), cards, (each) => `${each.table} ${each.shoe} ${each.coup} ${each.kind}`, openMisdeal);
  $("misdeals").classList.toggle("many", cards.length > MANY_MISDEALS);
  list($("alarms"), alarms, (each) => `${each.number}`, (each) => [alarm(each), acknowledger(each.number)]);
  for (const [id, items] of Object.entries({ misdeals, alarms })) {
    $(id).querySelectorAll("time").forEach((time, at) => write(time, age(now - items[at].since)));
  }

  list($("tables"), tiles, (each) => each.table, tile);
  list($("sheet-tile"), tiles.filter((each) => each.table === openTable()), (each) => each.table, tile);
  $("tables").classList.toggle("many", tiles.length > MANY);
  $("empty").hidden = tiles.length > 0 || Boolean(deaf);
  $("legend").hidden = !tiles.some((each) => each.ruled.some(Boolean));
  say($("rules"), differingRules(tiles));

  list($("recent"), recent, (each) => `${each.table} ${each.id}`, incident);
  $("quiet").hidden = recent.length > 0 || Boolean(deaf);
  redraw($("acknowledged"), acknowledged, acknowledgedAlarms);
  showAbove();
}

/** Names the newest alarm or misdeal that has been scrolled off the top. */
function showAbove() {
  const scrolledOff = (id) => (_, at) => $(id).children[at].getBoundingClientRect().top < 0;
  const alarms = last.alarms.filter(scrolledOff("alarms")).map((each) => ({ ...each, title: "Alarm" }));
  const [newest, ...more] = [...alarms, ...last.misdeals.filter(scrolledOff("misdeals"))].sort((a, b) => b.since - a.since);
  say($("above"), newest ? `↑ ${newest.table} · ${newest.title}${more.length ? `, and ${more.length} more` : ""}` : "");
}

onscroll = () => last && showAbove();
$("above").onclick = () => scrollTo(0, 0);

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

function pause(on) {
  paused = on;
  for (const button of $("alarms").querySelectorAll("button")) button.disabled = on;
}

function acknowledger(number) {
  async function acknowledge({ target }) {
    pause(true);
    await call("POST", "/api/acknowledgements", { alarm: number }).catch((refusal) => {
      target.textContent = `${refusal.message} Try again`;
    });
    setTimeout(pause, PAUSE_MS, false);
  }
  return html("button", { onclick: acknowledge, disabled: paused }, "Acknowledge");
}

// A sheet takes the place of the tables: `#table/B07` for one table's play, `#recent` for the floor's incidents.

const openTable = () => location.hash.match(/^#table\/(\w[\w.-]*)$/)?.[1];
const sheetUrl = () => (openTable() ? `/api/tables/${openTable()}` : location.hash === "#recent" && "/api/recent");

function sheet(lists) {
  const { coups, gone, recent, acknowledged } = lists;
  const end = (name) =>
    lists.cut_short.includes(name) && html("p", { class: "cut-short" }, `Only the latest ${lists[name].length} are listed. The pit's store has the rest.`);
  const row = (each) => {
    const element = html("li");
    return put(element, incident(each, element));
  };
  const rows = coups?.map(coup) ?? recent.map(row);
  return [
    rows.length ? html("ol", { id: coups ? "coups" : "incidents" }, rows) : html("p", {}, "The pit has no record to show."),
    end(coups ? "coups" : "recent"),
    gone?.length > 0 && [html("h2", {}, "No longer in the table's journal"), html("ol", { id: "gone" }, gone.map(coup)), end("gone")],
    acknowledgedAlarms(acknowledged),
    end("acknowledged"),
  ];
}

async function fetchSheet() {
  const url = sheetUrl();
  if (!url || asking) return;
  asking = true;
  const answer = await call("GET", url).catch((refusal) => ({ error: refusal.message }));
  asking = false;
  if (url !== sheetUrl()) return fetchSheet();
  write($("sheet-error"), answer.error ?? "");
  if (!answer.error) redraw($("sheet-body"), answer, sheet);
}

function turn() {
  $("sheet").hidden = !sheetUrl();
  $("everyone").hidden = $("lately").hidden = Boolean(sheetUrl());
  write($("sheet-name"), openTable() ? `Table ${openTable()}, latest coup first` : "Recent misdeals and rulings");
  redraw($("sheet-body"), null, () => []);
  if (last) show(last);
}

onhashchange = async () => {
  turn();
  await fetchSheet();
  if (sheetUrl()) $("sheet").scrollIntoView();
};

function heard(floor) {
  if (floor.now !== last?.now) fetchSheet();
  show({ ...(last ?? NOTHING), ...floor }); // a pit that cannot read its store sends only why
}

const NOTHING = { now: 0, alarms: [], misdeals: [], tables: [], recent: [], acknowledged: [], dropped: {} };
const lost = () => show({ ...(last ?? NOTHING), deaf: "Reconnecting to the pit." });

turn();
behindSignIn({ page: $("pit"), url: "/api/floor/events", show: heard, lost, say: (words) => say($("trouble"), words) });
