// The supervisor's console: a function of the staff state, behind a sign-in.

import { openTableClear } from "./clear.js";
import { hands, outcome, sentence, titleOf } from "./coup.js";
import { $, html, redraw } from "./dom.js";
import { openDuty, openLimits, openStake } from "./forms.js";
import { showHeading } from "./heading.js";
import { showHistory } from "./history.js";
import { learnHouse, misdealName, timeOf } from "./house.js";
import { call } from "./live.js";
import { withCurrency } from "./money.js";
import { rulingButton, showDemoFelt, withdrawStale } from "./ruling.js";
import { announce } from "./sheet.js";
import { behindSignIn } from "./signin.js";
import { stakeTable } from "./stakes.js";
import { followStory, holdButtons, openStory } from "./story.js";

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
  showHeading(state, state.staff?.remarks);
  if (!state.live) return $("story").close();

  const { staff, health, limits, shoe, wager_names } = state;
  learnHouse(state);
  $("live").dataset.seq = health.seq;
  const holdsBefore = $("holds").children.length;
  redraw($("holds"), staff.holds, (holds) => holds.map(held));
  if (staff.holds.length > holdsBefore) scrollTo(0, 0);
  redraw($("lost-place"), [state.following, state.phase, Boolean(state.fault)], lostPlace);
  $("felt").hidden = isHeld(staff, shoe, state.coup) || !state.following;
  const { player, banker, player_total, banker_total, winner } = state;
  redraw($("felt"), { shoe, coup: state.coup, player, banker, player_total, banker_total, winner, free: state.free_hand, round: state.round }, felt);
  redraw($("table-rulings"), [...tableRulings(state), staff.holds.length > 0 || state.coup !== staff.current_coup], rulingsPanel);
  redraw($("stakes"), [shoe, staff.current_coup, staff.bets, limits, wager_names, state.takes_stakes, state.betting], ([, coup, bets]) => [
    stakeTable(`Stakes on coup ${coup}`, bets, { ...limits, wager_names }),
    html("div", { class: "buttons" },
      html("button", { disabled: !state.takes_stakes, onclick: () => openStake(shoe, coup, limits, wager_names) }, `Stake on coup ${coup}`),
      bettingButton(state)),
  ]);
  $("limits").onclick = () => openLimits(limits);
  redraw($("limits"), limits, () => `Limits: ${withCurrency(limits.minimum, limits)} to ${withCurrency(limits.maximum, limits)}`);
  redraw($("checks"), checks(state), (parts) =>
    parts.map(([name, well, text]) => [html("dt", {}, name), html("dd", { class: well ? "well" : "unwell" }, well ? "✓ " : "✗ ", text)]));
  const { dealer, pack, next_pack } = staff;
  $("duty").onclick = () => openDuty(staff);
  redraw($("duty"), [dealer, pack, next_pack], () =>
    [`Dealer: ${dealer || "not set"} · Pack: ${pack || "not set"}`, next_pack && ` · Next pack: ${next_pack}`]);
  showHistory(state);
  followStory(state);
  withdrawStale(staff.holds);
}

const isHeld = (staff, shoe, coup) => staff.holds.some((hold) => hold.shoe === shoe && hold.coup === coup);

const begun = ({ coup, phase, staff, player }) => coup === staff.current_coup && (phase === "dealing" || player.length > 0);

function lostPlace([following, phase, fault]) {
  if (following) return false;
  const onclick = () => openTableClear("/api/press", Number($("live").dataset.seq));
  return [
    html("h2", {}, phase === "burn" ? "The opening burn" : "The table has lost its place"),
    html("p", {}, "It shows no card and no winner, and takes no stake, until somebody confirms that the felt is clear."),
    html("div", { class: "buttons" }, html("button", { class: "primary", disabled: fault, onclick }, "Table clear")),
  ];
}

function bettingButton({ betting, takes_stakes }) {
  const [button, label] = betting === "open" ? ["bets-closed", "No more bets"] : ["bets-open", "Open bets"];
  const onclick = () => call("POST", "/api/press", { button }).catch((refusal) => announce(refusal.message));
  return html("button", { disabled: !takes_stakes && !betting, onclick }, label);
}

const held = (hold) =>
  html("section", { class: "hold" },
    html("h2", {}, `${titleOf(hold)}: ${hold.kinds.map(misdealName).join(", ")}`),
    hold.messages.map((text) => html("p", {}, text)),
    hold.player.length + hold.banker.length > 0 && hands({ ...hold.accepted, ...hold }),
    html("p", {}, html("b", {}, hold.remedy === "void" ? "House rule: void. " : "No winner until you rule. "), hold.advice),
    hold.actions.includes("accept") && html("p", { class: "accepting" }, html("b", {}, "If you accept: "), hold.accepting),
    html("div", { class: "buttons" }, holdButtons(hold), html("button", { onclick: () => openStory(hold) }, "Card by card")));

const felt = (coup) => [
  html("h2", {}, `Coup ${coup.coup}`, coup.free && ", a free hand", coup.winner && `: ${outcome(coup)}`),
  hands(coup),
  html("p", { class: "quiet" }, `Round ${coup.round}`),
  coup.winner && html("div", { class: "buttons" },
    rulingButton("correct", coup, { label: `Correct coup ${coup.coup}` }),
    rulingButton("void", coup, { label: `Void coup ${coup.coup}` })),
];

/** The coup being dealt, or the next, and the rulings that need no hold. A reader can be dead and look alive. */
function tableRulings(state) {
  const { shoe, staff, player, banker } = state;
  const coup = { shoe, coup: staff.current_coup, ...(begun(state) && { player, banker }) };
  const actions = [
    staff.unshuffled && "clear",
    !isHeld(staff, shoe, coup.coup) && ["key-in", "void"],
    !begun(state) && ["burn", "free-hand"],
    "new-shoe",
    !staff.no_reader && (state.by_hand ? "by-reader" : "by-hand"),
    "note",
  ];
  return [coup, actions.flat().filter(Boolean)];
}

/** Under the cards of another coup, Void and Key in must say which coup they are for. */
function rulingsPanel([coup, actions, besideAnother]) {
  const named = coup.player ? `coup ${coup.coup}` : `next coup (${coup.coup})`;
  const labels = besideAnother ? { void: `Void ${named}`, "key-in": `Key in ${named}` } : {};
  const buttons = actions.map((action) => rulingButton(action, coup, { primary: action === "clear", label: labels[action] }));
  return [html("h2", {}, `Rulings at coup ${coup.coup}`), html("div", { class: "buttons" }, buttons)];
}

/** Each part's name, whether it is well, and what to say of it. */
function checks({ health, staff, by_hand }) {
  const heard = health.last_heard && `last heard ${timeOf(health.last_heard)}`;
  const connected = health.reader === "connected";
  return [
    by_hand && ["Cards", true, "By hand, on the dealer's pad"],
    !staff.no_reader && ["Reader", connected, [sentence(health.reader), connected ? heard : health.reader_problem].filter(Boolean).join(", ")],
    ["Journal", !health.journal_problem, health.journal_problem ?? "Recording"],
    ...Object.entries(health.displays).map(([name, trouble]) => [name === "lcd" ? "LCD" : sentence(name), !trouble, trouble ?? "No fault seen"]),
    ...Object.entries(health.warnings).map(([name, text]) => [sentence(name), false, text]),
    ["Clock", health.clock_synced, health.clock_synced ? "Synchronised" : "Not synchronised"],
    ["Shoe", !staff.unshuffled, `${staff.cards_out} cards out${staff.partial ? ", burn not seen" : ""}`],
  ].filter(Boolean);
}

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
