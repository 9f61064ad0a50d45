// The players' screen: a function of the public state.

import { card } from "./cards.js";
import { $, html, put, redraw, svg } from "./dom.js";
import { follow } from "./live.js";
import { paginate } from "./pager.js";
import { MARKS, icon, road } from "./roads.js";
import { limitTable, payTable, sideWagers } from "./terms.js";
import { chooseLanguages, languages, say, word } from "./words.js";

const LONG_NAME = 24; // characters; a longer one is set smaller

let state = { live: false };
let betsCloseAt = 0;

const initial = (winner) => word(`${winner}_letter`, languages[0]);
const beadLetter = (winner) => word(`${winner}_letter`, languages.includes("zh") ? "zh" : languages[0]);
const draw = (id, data, build) => redraw($(id), [languages, data], () => build(data));

function show(next) {
  if (next !== state) betsCloseAt = performance.now() + next.bets_close_in * 1000;
  state = next;
  chooseLanguages(state.languages);
  $("board").hidden = !state.live;
  $("lost").hidden = state.live;
  if (!state.live) return put($("lost"), html("h1", {}, say("lost")), html("p", {}, say("reconnecting")));

  document.title = $("name").textContent = state.name || state.table;
  $("name").className = document.title.length > LONG_NAME ? "long" : "";
  draw("place", [state.shoe, state.coup], ([shoe, coup]) => [say("shoe"), html("b", {}, shoe), say("coup"), html("b", {}, coup)]);
  $("round").textContent = state.round;
  draw("notice", notices(), (keys) => keys.map(say));
  showCountdown();
  showFelt();
  draw("counts", state.scores, counts);
  draw("ask", state.roads.ask, ask);
  showTerms();
  for (const name of Object.keys(MARKS)) {
    const box = [$(name).clientWidth, $(name).clientHeight];
    const letter = name === "bead_plate" ? beadLetter : initial;
    draw(name, [state.roads[name], box], ([marks]) => [html("figcaption", {}, say(name)), road(name, marks, letter, ...box)]);
    giveWay($(name));
  }
}

/** The table closes the bets, and this only counts towards that. The last result may stay on the felt meanwhile. */
function showCountdown() {
  const open = state.live && state.betting === "open" && state.takes_stakes;
  const seconds = open && state.bets_close_in !== null && Math.max(0, Math.ceil((betsCloseAt - performance.now()) / 1000));
  draw("countdown", [open, seconds], () => open && [say("waiting"), seconds !== false && html("b", {}, seconds)]);
}

let paged;

function showTerms() {
  const { pays, limits, side_wins: wins } = state;
  $("board").classList.toggle("no-sides", pays.wagers.length === 0);
  draw("limits", limits, limitTable);
  draw("pays", [pays, limits, wins], () => payTable(pays, limits, wins));
  draw("sides", [pays.wagers, wins], () => sideWagers(pays.wagers, wins));
  const layout = JSON.stringify([languages, pays, limits, wins, innerWidth, innerHeight, $("felt").offsetTop]);
  if (layout !== paged) ["pays", "sides"].forEach((id) => paginate($(id)));
  paged = layout;
}

/** A road's name is shown only until its marks need the room. */
function giveWay(figure) {
  const caption = figure.querySelector("figcaption");
  const { left, top } = caption.getBoundingClientRect();
  const boxes = [...figure.querySelectorAll("g")].map((mark) => mark.getBoundingClientRect());
  caption.classList.toggle("covered", boxes.some((box) => box.right > left && box.bottom > top));
}

const decided = () => state.phase === "result" || state.phase === "void";

function notices() {
  const { coup, last_coup: last } = state;
  return [
    (state.fault || !state.following) && decided() && "hold",
    decided() && state.betting === "closed" && "dealing",
    state.free_hand && "free_hand",
    state.next_free && state.next_coup !== coup && "free_hand_next",
    state.shoe_is_over ? "shoe_over" : coup === last ? "last_coup" : coup + 1 === last && "last_coup_next",
  ].filter(Boolean);
}

/** The misdeal lamp also stays on for a surplus card of a coup that is settled, and nobody waits for that. */
const awaitsRuling = ({ misdeal, misdeal_coup: coup, next_coup, scores }) =>
  misdeal && !(misdeal === "overdraw" && coup === next_coup - 1 && scores.some((score) => score.coup === coup));

/** What the middle of the felt says. */
function call() {
  if (state.winner) return `${state.winner}_wins`;
  if (state.phase === "void") return "void";
  if (state.phase === "burn" && !state.fault && !state.troubled && !awaitsRuling(state)) return "burn";
  if (state.fault || !state.following || state.troubled || (awaitsRuling(state) && state.phase === "waiting")) return "hold";
  if (state.phase === "waiting" && state.shoe_is_over) return "shoe_over";
  if (state.phase === "waiting" && state.betting === "closed") return "dealing";
  return state.phase === "waiting" && state.burn_due ? "burn" : state.phase;
}

function showFelt() {
  const score = state.winner && state.scores.find((one) => one.coup === state.coup);
  const key = call();
  $("felt").dataset.call = key;
  $("call").className = state.winner || "";
  draw("call", key, say);
  for (const side of ["player", "banker"]) {
    const total = state[`${side}_total`];
    const tags = score ? [score.natural && total >= 8 && "natural", score[`${side}_pair`] && "pair"].filter(Boolean) : [];
    $(side).classList.toggle("won", state.winner === side);
    draw(side, [state[side], total, tags], ([cards]) => [
      html("h2", {}, say(side)),
      html("p", { class: "tags" }, tags.map(say)),
      html("div", { class: "cards" }, [0, 1, 2].map((n) => html("div", { class: "slot" }, cards[n] && card(cards[n], n === 2)))),
      html("b", { class: "total" }, cards.length > 0 && total),
    ]);
  }
}

function counts(scores) {
  const line = (key, mark, counted) =>
    html("p", { class: "row", "data-count": key }, icon(mark), say(key), html("b", {}, scores.filter(counted).length));
  const pair = (key) => line(key, MARKS.big_road({ winner: "plain", [key]: true }, () => ""), (score) => score[key]);
  return [
    ["banker", "player", "tie"].map((winner) =>
      line(winner, MARKS.bead_plate({ winner }, beadLetter), (score) => score.winner === winner)),
    pair("banker_pair"),
    pair("player_pair"),
    line("natural", svg("text", { class: "naturals" }, "8·9"), (score) => score.natural),
  ];
}

function ask(marks) {
  return [
    html("h2", {}, say("ask")),
    Object.entries(marks).map(([winner, colours]) =>
      html("p", { class: `ask ${winner}` }, say(winner),
        html("span", { class: "marks" },
          Object.entries(colours).map(([name, colour]) => icon(colour ? MARKS[name]({ colour }) : svg("circle", { class: "solid plain", r: 3 })))))),
  ];
}

follow("/api/events", show, () => show({ live: false }));
setInterval(showCountdown, 200);
addEventListener("resize", () => show(state));
