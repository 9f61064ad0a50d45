// A coup's places and a whole deck, for the rulings that need cards.

import { DECK, UNSEEN, card, labelOf, nameOf } from "./cards.js";
import { hand, outcome } from "./coup.js";
import { html, once, put } from "./dom.js";
import { known, placesFor, total } from "./judge.js";

const PLACES = ["P1", "B1", "P2", "B2", "P3", "B3"]; // in their order out of the shoe
const OTHER_DRAWS = "With those cards the rules call for other draws.";
const INSTEAD = "Key in the whole coup, or void it.";

const deck = (pick, picked, disabled) =>
  html("div", { class: "deck" }, DECK.map((code) =>
    html("button", {
      type: "button", class: "HD".includes(code[1]) && "red", disabled,
      "aria-label": nameOf(code), "aria-pressed": `${code === picked}`, onclick: () => pick(code),
    }, labelOf(code))));

/** Each picker's `read()` gives the fields of the rulings to send, or throws what is missing. */
export function burnPicker() {
  const element = html("div", { class: "picker" });
  let burned;
  const pick = once((code) => {
    burned = code === burned ? undefined : code;
    put(element, deck(pick, burned));
  });
  return { element: put(element, deck(pick)), read: () => [{ card: burned }] };
}

export function coupPicker(action, coup, { tableau, status, face_down }) {
  const cardAt = (place) => coup[place[0] === "P" ? "player" : "banker"]?.[place[1] - 1];
  const dealt = PLACES.filter(cardAt);
  const recorded = dealt.map(cardAt);
  const element = html("div", { class: "picker" });
  let cards = [...recorded];

  const places = () => (action === "key-in" ? placesFor(tableau, cards) : dealt);
  const firstUnknown = () => places().findIndex((_, n) => !known(cards[n]));
  const handOf = (letter) => places().flatMap((place, n) => (place[0] === letter && cards[n]) || []);
  const whole = () => firstUnknown() < 0 && `${placesFor(tableau, cards)}` === `${places()}`;
  const leads = action === "key-in" || (action === "enter" && !face_down); // face down, every card looks unread
  let chosen = leads ? firstUnknown() : -1;
  let unplaced; // an entered card needs no place if the table has only one that is unread

  const pick = once((code) => {
    if (chosen < 0) unplaced = code;
    else cards[chosen] = code;
    if (action === "key-in" || (leads && firstUnknown() >= 0)) chosen = firstUnknown();
    draw();
  });

  function choose(index) {
    [chosen, unplaced] = [index, undefined];
    draw();
  }

  function clear() {
    cards = [];
    choose(0);
  }

  function slot(place) {
    const n = places().indexOf(place);
    const disabled = n < 0 || (action === "enter" && recorded[n] !== UNSEEN);
    const attributes = { "aria-label": place, "aria-pressed": `${!disabled && n === chosen}`, disabled, onclick: () => choose(n) };
    return html("button", { type: "button", class: cards[n] ? "slot filled" : "slot", ...attributes }, cards[n] ? card(cards[n]) : place);
  }

  function preview() {
    if (action === "enter" && chosen < 0) return unplaced ? `The unread card is ${labelOf(unplaced)}.` : "Pick the unread card.";
    if (!whole() && chosen < 0) return "Tap a card to change it.";
    if (!whole() && action !== "key-in" && firstUnknown() < 0 && `${cards}` !== `${recorded}`) {
      return { open: "The coup goes on with those cards.", held: OTHER_DRAWS }[status] ?? `${OTHER_DRAWS} ${INSTEAD}`;
    }
    if (!whole()) return `Pick the card for ${places()[chosen]}.`;
    const result = outcome({ player_total: total(handOf("P")), banker_total: total(handOf("B")) });
    const spare = cards.slice(places().length).filter(known);
    return spare.length ? `${result}. The rules have no place for ${spare.map(labelOf).join(" or ")}.` : result;
  }

  function draw() {
    put(element,
      html("div", { class: "hands" }, Object.entries({ P: "player", B: "banker" }).map(([letter, side]) =>
        hand(side, total(handOf(letter)), [1, 2, 3].map((n) => slot(letter + n))))),
      html("div", { class: "preview" }, html("p", { role: "status" }, preview()),
        action === "key-in" && html("button", { type: "button", disabled: !cards.length, onclick: clear }, "Start again")),
      deck(pick, unplaced, chosen < 0 && action !== "enter"));
  }

  function read() {
    const keyedIn = [{ action: "key-in", player: handOf("P"), banker: handOf("B") }];
    if (action === "key-in") {
      if (!whole()) throw new Error(`Pick the card for ${places()[firstUnknown()]} first.`);
      return keyedIn;
    }
    if (unplaced) return [{ card: unplaced }];
    const changes = dealt.flatMap((place, n) => (cards[n] === recorded[n] ? [] : { place, card: cards[n] }));
    if (!changes.length) throw new Error("Pick the card first.");
    // The table knows which card is unread, even where the rules cannot yet say whose it is.
    if (action === "enter" && recorded.filter((code) => code === UNSEEN).length === 1) return [{ card: changes[0].card }];
    if (action === "enter" || changes.length === 1 || status === "open") return changes;
    // One at a time, the first correction would show a winner that the second takes away.
    if (!whole()) throw new Error(`${OTHER_DRAWS} ${INSTEAD}`);
    return keyedIn;
  }

  draw();
  return { element, read };
}
