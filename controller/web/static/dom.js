// Builds elements. Strings only ever become text, so nothing that a person typed can be markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

/** Replaces an element's children. Lists are flattened; null, false and "" are left out. */
export function put(element, ...children) {
  element.textContent = "";
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const $ = (id) => document.getElementById(id);

const DOUBLE_TAP_MS = 400;

/** An element that has just come under a finger ignores the second tap of a double tap. */
export function shield(element) {
  element.style.pointerEvents = "none";
  setTimeout(() => (element.style.pointerEvents = ""), DOUBLE_TAP_MS);
}

/** `act`, except that the second tap of a double tap on the same `what` is dropped. */
export function once(act) {
  let [last, at] = [undefined, -Infinity];
  return (what) => {
    if (what === last && performance.now() - at < DOUBLE_TAP_MS) return;
    [last, at] = [what, performance.now()];
    act(what);
  };
}

const drawn = new WeakMap();

/** Rebuilds an element only if `data` has changed, so that no button is replaced under a finger. */
export function redraw(element, data, build) {
  const key = JSON.stringify(data);
  if (drawn.get(element) !== key) put(element, build(data));
  drawn.set(element, key);
}
