// A screen on a wall cannot be scrolled, so a panel that holds too much turns its own pages.

import { html } from "./dom.js";

const TURN_MS = 8000;

const books = new Map(); // each panel that has pages, and the one that it is open at

/** The panel holds blocks, each a heading and its rows. A block is split only if it is longer than a page. */
export function paginate(panel) {
  const blocks = [...panel.querySelectorAll(":scope > div")];
  const parts = [...blocks, ...blocks.flatMap((block) => [...block.children])];
  books.delete(panel);
  panel.querySelectorAll(".page").forEach((number) => number.remove());
  panel.style.height = "";
  parts.forEach((part) => (part.hidden = false));
  if (panel.scrollHeight <= panel.clientHeight + 1) return;

  const height = (element) => element.getBoundingClientRect().height;
  const number = panel.appendChild(html("p", { class: "page" }, "1"));
  const room = panel.clientHeight - parseFloat(getComputedStyle(panel).paddingTop) - height(number);
  const pages = [];
  let left = 0;
  for (const block of blocks) {
    const [heading, ...rows] = block.children;
    const around = height(block) - rows.reduce((sum, row) => sum + height(row), 0);
    if (height(block) > left) left = 0;
    rows.forEach((row, n) => {
      const fresh = height(row) > left;
      if (fresh) {
        pages.push(new Set());
        left = room;
      }
      left -= height(row) + (fresh || n === 0 ? around : 0);
      pages[pages.length - 1].add(block).add(heading).add(row);
    });
  }
  panel.style.height = `${height(panel)}px`;
  books.set(panel, { parts, pages, number, shown: 0 });
  open(books.get(panel), Math.max(0, pages.findIndex((page) => [...page].some((part) => part.matches(".paid")))));
}

function open(book, at) {
  book.shown = at % book.pages.length;
  book.parts.forEach((part) => (part.hidden = !book.pages[book.shown].has(part)));
  book.number.textContent = `${book.shown + 1} / ${book.pages.length}`;
}

const turnPages = () => books.forEach((book) => open(book, book.shown + 1));

setInterval(turnPages, TURN_MS);
