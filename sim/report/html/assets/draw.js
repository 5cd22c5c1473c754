// Drawing that needs no measuring: x and y are shares of a box, from its
// bottom left corner, so that a picture fits any width.

import { el } from "./dom.js";

/** @param {number} share */
export function percent(share) {
  return `${(100 * share).toFixed(3)}%`;
}

/**
 * Places an element along its box.
 * @param {HTMLElement} element
 * @param {number} from
 * @param {number} [until]
 */
export function place(element, from, until) {
  element.style.left = percent(from);
  if (until !== undefined) element.style.width = percent(until - from);
  return element;
}

/**
 * Lines, each a list of points.
 * @param {string} className
 * @param {Point[][]} pieces
 */
export function lines(className, pieces) {
  const namespace = "http://www.w3.org/2000/svg"; // a name, never fetched
  const svg = document.createElementNS(namespace, "svg");
  const path = svg.appendChild(document.createElementNS(namespace, "path"));
  svg.setAttribute("class", `line ${className}`);
  svg.setAttribute("viewBox", "0 0 1000 1000");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", pieces.map((points) => `M${points.map(([x, y]) => `${(1000 * x).toFixed(1)} ${(1000 - 1000 * y).toFixed(1)}`).join("L")}`).join(""));
  return svg;
}

/**
 * A polygon that shows the background of a class.
 * @param {string} className
 * @param {Point[]} points
 */
export function area(className, points) {
  if (points.length < 3) return undefined;
  const element = el("div", `area ${className}`);
  element.style.clipPath = `polygon(${points.map(([x, y]) => `${percent(x)} ${percent(1 - y)}`).join(",")})`;
  return element;
}

/**
 * The outline of a value that holds until it next changes, and at last until
 * end. It breaks off wherever the value is negative.
 * @param {Point[]} changes
 * @param {number} end
 */
export function stairs(changes, end) {
  /** @type {Point[][]} */
  const pieces = [];
  let level = -1;
  for (const [x, y] of [...changes, [end, -1]]) {
    if (y === level) continue;
    if (level >= 0) pieces.at(-1)?.push([x, level]);
    else if (y >= 0) pieces.push([]);
    if (y >= 0) pieces.at(-1)?.push([x, y]);
    level = y;
  }
  return pieces;
}
