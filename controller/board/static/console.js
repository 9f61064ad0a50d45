// The supervisor's console: a function of the staff state, behind a sign-in.

import { hands, outcome, sentence } from "./coup.js";
import { $, html, redraw } from "./dom.js";
import { showHistory } from "./history.js";
import { call } from "./live.js";
import { announce, openDuty, rulingButton, showDemoFelt, withdrawStale } from "./ruling.js";
import { behindSignIn } from "./signin.js";
import { payoutTable, stakeTable } from "./stakes.js";

const HOUSE_RULES = {
  hold: "The coup has no winner until you rule.",
  void: "The coup is void, unless you key in its cards.",
};

/** A real table has no such route, so there this asks once. */
async function followDemo(stillIn) {
  const { mistakes, felt = "" } = await call("GET", "/api/mistakes").catch(() => ({}));
  if (!mistakes || !stillIn()) return;
  $("mistakes").hidden = false;
  redraw($("mistakes"), mistakes, demonstration);
  showDemoFelt(felt);
  setTimeout(followDemo, 1000, stillIn);
}

function show(state) {
  $("lost").hidden = state.live;
  $("live").hidden = $("place").hidden = !state.live;
  if (!state.live) return ["ruling", "story"].forEach((id) => $(id).close());

  const { staff, health, limits, shoe } = state;
  $("name").textContent = state.name || state.table;
  $("place").textContent = `Shoe ${shoe} · coup ${state.coup}`;
  $("step").className = state.fault || state.misdeal ? "alarm" : "";
  const message = staff.holds.reduce((rest, hold) => rest.replace(hold.message, ""), staff.message).trim();
  redraw($("step"), [state.prompt, message], ([prompt]) => [html("h2", {}, prompt), message && html("p", {}, message)]);
  redraw($("holds"), staff.holds, (holds) => holds.map(held));
  $("felt").hidden = staff.holds.some((hold) => hold.shoe === shoe && hold.coup === state.coup);
  const { player, banker, player_total, banker_total, winner } = state;
  redraw($("felt"), { coup: state.coup, player, banker, player_total, banker_total, winner, free: state.free_hand }, felt);
  redraw($("table-rulings"), tableRulings(state), ([coup, actions]) => [
    html("h2", {}, `Rulings at coup ${coup.coup}`),
    html("div", { class: "buttons" }, actions.map((action) => rulingButton(action, coup, action === "clear"))),
  ]);
  redraw($("stakes"), [staff.bets, staff.payouts, staff.current_coup, limits], ([bets, payouts]) => [
    stakeTable(`Stakes on coup ${staff.current_coup}`, bets, limits),
    payoutTable(`Payouts of coup ${staff.current_coup - 1}`, payouts, limits),
  ]);
  redraw($("health"), [checks(health, staff), { dealer: staff.dealer, pack: staff.pack }], healthPanel);
  showHistory(state);
  withdrawStale(staff.holds);
}

const held = (hold) =>
  html("section", { class: "hold" },
    html("h2", {}, `Shoe ${hold.shoe}, coup ${hold.coup}: ${hold.kinds.map(sentence).join(", ")}`),
    hold.message.split(/Misdeal, coup \d+: /).map((part) => part && html("p", {}, part)),
    hands({ ...hold.accepted, ...hold }),
    html("p", {}, html("b", {}, "House rule: "), HOUSE_RULES[hold.remedy] ?? sentence(hold.remedy),
      hold.remedy === "hold" && ` ${hold.advice}`),
    html("div", { class: "buttons" },
      hold.actions
        .filter((action) => action !== "void" || hold.status !== "void") // confirming it does the same
        .map((action, n) => rulingButton(action, hold, n === 0))));

const felt = (coup) => [
  html("h2", {}, `Coup ${coup.coup}`, coup.free && ", a free hand", coup.winner && `: ${outcome(coup)}`),
  hands(coup),
];

/** The coup being dealt, or the next, and the rulings that need no hold. */
function tableRulings({ staff, health, ...view }) {
  const coup = { shoe: view.shoe, coup: staff.current_coup };
  const onFelt = view.coup === staff.current_coup;
  const dealing = onFelt && view.phase === "dealing";
  const actions = [staff.unshuffled && "clear"];
  if (dealing || (health.reader !== "connected" && !(onFelt && view.phase === "hold"))) actions.push("key-in", "void");
  if (dealing) Object.assign(coup, { player: view.player, banker: view.banker });
  if (!dealing && !(onFelt && view.phase === "hold")) actions.push("burn", "free-hand");
  return [coup, [...actions, "new-shoe"].filter(Boolean)];
}

/** Each part's name, whether it is well, and what to say of it. */
function checks(health, staff) {
  const heard = health.last_heard && `last heard ${new Date(health.last_heard).toLocaleTimeString("en-GB")}`;
  const connected = health.reader === "connected";
  return [
    ["Reader", connected, [sentence(health.reader), connected ? heard : health.reader_problem].filter(Boolean).join(", ")],
    ["Journal", !health.journal_problem, health.journal_problem ?? "Recording"],
    ...Object.entries(health.displays).map(([name, trouble]) => [name === "lcd" ? "LCD" : sentence(name), !trouble, trouble ?? "No fault seen"]),
    ["Clock", health.clock_synced, health.clock_synced ? "Synchronised" : "Not synchronised"],
    ["Shoe", !staff.unshuffled, `${staff.cards_out} cards out${staff.partial ? ", burn not seen" : ""}`],
  ];
}

const healthPanel = ([parts, duty]) => [
  html("dl", {}, parts.map(([name, well, text]) => [
    html("dt", {}, name), html("dd", { class: well ? "well" : "unwell" }, well ? "✓ " : "✗ ", text),
  ])),
  html("button", { onclick: () => openDuty(duty) }, `Dealer: ${duty.dealer || "not set"} · Pack: ${duty.pack || "not set"}`),
];

function demonstration(mistakes) {
  const err = (mistake) =>
    call("POST", "/api/mistakes", { mistake }).then(
      () => announce(`${sentence(mistake)}: the dealer will do it at the next chance.`),
      (refusal) => announce(refusal.message));
  return [
    html("h2", {}, "Demo: make the dealer err"),
    html("div", { class: "buttons" }, mistakes.map((name) => html("button", { onclick: () => err(name) }, sentence(name)))),
  ];
}

const lost = () => show({ live: false });

behindSignIn({ page: $("console"), url: "/api/staff/events", show, lost, say: announce, entered: followDemo });
