// A screen on a wall cannot be scrolled, so a panel that holds too much turns its own pages.

import { html } from "./dom.js";

const TURN_MS = 8000;

const books = new Map(); // each panel that has pages, and the one that it is open at

const height = (element) => element.getBoundingClientRect().height;
const sum = (elements) => elements.reduce((total, element) => total + height(element), 0);
const isPaid = (row) => row.matches(".paid");

/** The panel holds blocks, each a heading and its rows. The rows that are being paid stand on every page. */
export function paginate(panel) {
  const blocks = [...panel.querySelectorAll(":scope > div")].map((element) => {
    const [heading, ...rows] = element.children;
    return { frame: [element, heading], rows };
  });
  const parts = partsOf(blocks);
  books.delete(panel);
  panel.querySelectorAll(".page").forEach((number) => number.remove());
  panel.style.height = "";
  parts.forEach((part) => (part.hidden = false));
  if (panel.scrollHeight <= panel.clientHeight + 1) return;

  const number = panel.appendChild(html("p", { class: "page" }, "1"));
  const room = panel.clientHeight - parseFloat(getComputedStyle(panel).paddingTop) - height(number);
  blocks.forEach((block) => (block.around = height(block.frame[0]) - sum(block.rows)));
  const only = (which) => blocks.map((block) => ({ ...block, rows: block.rows.filter(which) })).filter(({ rows }) => rows.length);
  const [paid, others] = [only(isPaid), only((row) => !isPaid(row))];
  const spare = paid.reduce((left, { around, rows }) => left - around - sum(rows), room);
  const beside = others.map((block) => (paid.some(({ frame }) => frame === block.frame) ? { ...block, around: 0 } : block));
  const fits = beside.length && beside.every(({ around, rows }) => rows.every((row) => around + height(row) <= spare));
  const pages = fits || !paid.length ? pagesOf(beside, spare).map((page) => [...page, ...partsOf(paid)]) : pagesOf(paid, room);
  panel.style.height = `${height(panel)}px`;
  books.set(panel, { parts, pages, number, shown: 0 });
  open(books.get(panel), 0);
}

const partsOf = (blocks) => blocks.flatMap(({ frame, rows }) => [...frame, ...rows]);

/** A block is split only if it is longer than a page. */
function pagesOf(blocks, room) {
  const pages = [];
  let left = 0;
  for (const { frame, rows, around } of blocks) {
    if (around + sum(rows) > left) left = 0;
    rows.forEach((row, n) => {
      const fresh = height(row) > left;
      if (fresh) {
        pages.push([]);
        left = room;
      }
      left -= height(row) + (fresh || n === 0 ? around : 0);
      pages[pages.length - 1].push(...frame, row);
    });
  }
  return pages;
}

function open(book, at) {
  book.shown = at % book.pages.length;
  book.parts.forEach((part) => (part.hidden = !book.pages[book.shown].includes(part)));
  book.number.textContent = `${book.shown + 1} / ${book.pages.length}`;
}

const turnPages = () => books.forEach((book) => open(book, book.shown + 1));

setInterval(turnPages, TURN_MS);
