// Elements are built here and nowhere parsed, so that users' text stays text.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes or just a class
 * @param {...Child} children
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * @param {string | Record<string, string>} attributes
 * @param {() => void} onClick
 * @param {...Child} children
 */
export function button(attributes, onClick, ...children) {
  const element = el("button", attributes, ...children);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

/**
 * @param {Child[]} headers
 * @param {Child[][]} rows
 */
export function table(headers, rows) {
  return el("div", "scroll", el("table", "",
    el("thead", "", el("tr", "", ...headers.map((header) => el("th", "", header)))),
    el("tbody", "", ...rows.map((row) => el("tr", "", ...row.map((cell) => el("td", "", cell)))))));
}

/**
 * A part of the page that is built when it is first opened.
 * @param {Child[]} summary
 * @param {() => Child[]} build
 */
export function folded(summary, build) {
  const details = el("details", "", el("summary", "", ...summary));
  details.addEventListener("toggle", () => details.append(el("div", "", ...build())), { once: true });
  return details;
}

/**
 * Offers text as a file.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {number} n
 * @param {number} least
 * @param {number} most
 */
export function clamp(n, least, most) {
  return Math.max(least, Math.min(most, n));
}
