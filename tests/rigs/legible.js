// Measures every piece of text that is drawn, and lists what a person could not read.
(smallest) => {
  const SLACK = 1; // px, for rounding
  const faults = new Set();
  const style = (element) => getComputedStyle(element);
  const pen = document.createElement("canvas").getContext("2d");
  const root = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.body;
  const printed = matchMedia("print").matches;

  const outside = (a, b, from, to) => a[from] < b[from] - SLACK || a[to] > b[to] + SLACK;
  const sideways = (a, b) => outside(a, b, "left", "right");
  const upright = (a, b) => outside(a, b, "top", "bottom");
  const shared = (a, b) => ({
    left: Math.max(a.left, b.left), right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top), bottom: Math.min(a.bottom, b.bottom),
  });
  const solid = (box) => box.right - box.left > SLACK && box.bottom - box.top > SLACK;
  const named = (element) => `${element.localName} in #${element.closest("[id]")?.id ?? ""}`;

  function rectangles(node, from = 0, to = node.length) {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter(solid);
  }

  /** Each line's ink. A line's own box is as tall as its font, and may rightly reach into its neighbour's. */
  function lines(node) {
    const { fontStyle, fontWeight, fontFamily } = style(node.parentElement);
    pen.font = `${fontStyle} ${fontWeight} 100px ${fontFamily}`;
    const ink = pen.measureText(node.data);
    const height = ink.fontBoundingBoxAscent + ink.fontBoundingBoxDescent;
    const above = Math.max(0, ink.fontBoundingBoxAscent - ink.actualBoundingBoxAscent) / height;
    const below = Math.max(0, ink.fontBoundingBoxDescent - ink.actualBoundingBoxDescent) / height;
    return rectangles(node).map(({ left, right, top, bottom, height }) =>
      ({ left, right, top: top + above * height, bottom: bottom - below * height }));
  }

  function size(element) {
    const matrix = element.getScreenCTM?.();
    const scale = matrix ? Math.min(Math.hypot(matrix.a, matrix.b), Math.hypot(matrix.c, matrix.d)) : 1;
    return parseFloat(style(element).fontSize) * scale;
  }

  const painted = (css) =>
    css.display === "table-cell" || css.backgroundImage !== "none" || css.backgroundColor !== "rgba(0, 0, 0, 0)";

  /** Climbs through the boxes round a line. Gives the part that is in view, and the layer that it scrolls with. */
  function place(line, element, say) {
    let [seen, layer, boxed, scrolls] = [line, null, false, false];
    for (let box = element; box !== document.body; box = box.parentElement) {
      const css = style(box);
      if (box.ownerSVGElement || (css.display === "inline" && box.localName !== "svg") || css.display === "contents") continue;
      const edge = box.getBoundingClientRect();
      scrolls ||= !printed && ["auto", "scroll"].includes(css.overflowY);
      const cuts = css.overflowX !== "visible";
      if (sideways(line, edge) || (!scrolls && upright(line, edge))) {
        if (cuts) say(`clipped by ${named(box)}`);
        else if (!boxed && painted(css)) say(`spills out of ${named(box)}`);
      }
      if (cuts) seen = shared(seen, edge);
      boxed ||= painted(css) || css.position === "absolute";
      if (["fixed", "sticky"].includes(css.position)) layer ??= box;
      if (css.position === "fixed") break;
    }
    const page = { left: -scrollX, right: document.documentElement.clientWidth - scrollX, top: -scrollY, bottom: innerHeight };
    const fixed = [document.documentElement, document.body].some((box) => ["hidden", "clip"].includes(style(box).overflowY));
    if (sideways(line, page) || (!scrolls && (fixed ? upright(line, page) : line.top < page.top - SLACK))) say("runs off the page");
    return { seen, layer };
  }

  const drawn = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const text = JSON.stringify(node.data.trim().slice(0, 40));
    const say = (what) => faults.add(`${text} (${named(element)}) ${what}`);
    const own = lines(node);
    if (own.length && size(element) < smallest - 0.05) say(`is tiny: ${size(element).toFixed(1)} px`);
    for (const { 0: figure, index } of node.data.matchAll(/(?<![\w-])\d[\d,.]{1,24}\d(?!\w)/g)) {
      if (new Set(rectangles(node, index, index + figure.length).map((box) => box.top)).size > 1) say(`splits the figure ${figure}`);
    }
    for (const line of own) {
      const { seen, layer } = place(line, element, say);
      const under = drawn.find((other) => other.node !== node && other.layer === layer && solid(shared(other.seen, seen)));
      if (under) say(`overlaps ${under.text}`);
      drawn.push({ node, text, seen, layer });
    }
  }
  return drawn.length ? [...faults] : ["the page shows no text"];
}
