// The time axis, and controls that move along an axis.

import { clamp, el } from "./dom.js";
import { place } from "./draw.js";
import { clock } from "./words.js";

/**
 * Labels round times up to end. A narrow screen hides every other one.
 * @param {number} end
 */
export function ticks(end) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(end / 10, 1)));
  const step = magnitude * ([1, 2, 5].find((n) => n * magnitude * 10 >= end) ?? 10);
  const labels = [];
  for (let at = 0; at <= 0.96 * end; at += step) labels.push(place(el("span", "", clock(at)), at / end));
  return el("div", { class: "ticks", "aria-hidden": "true" }, ...labels);
}

/**
 * A line at each fault of a run.
 * @param {Result} result
 * @param {number} end
 */
export function faultLines(result, end) {
  return (result.steps ?? []).filter((step) => step.kind === "fault").map((step) => place(el("i", { class: "fault", title: step.text }), step.at / end));
}

/**
 * The share of an element's width at which a pointer is.
 * @param {Element} element
 * @param {MouseEvent} event
 */
export function shareAt(element, event) {
  const box = element.getBoundingClientRect();
  return clamp((event.clientX - box.left) / box.width, 0, 1);
}

/**
 * Follows a pointer from when it is pressed on an element until it is lifted.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} onMove
 */
export function draggable(element, onMove) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    onMove(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) onMove(event);
  });
  return element;
}

/** @type {Record<string, [by: number, far: boolean] | undefined>} */
const sliderKeys = {
  ArrowLeft: [-1, false], ArrowDown: [-1, false], ArrowRight: [1, false], ArrowUp: [1, false],
  PageDown: [-1, true], PageUp: [1, true], Home: [-Infinity, false], End: [Infinity, false],
};

/**
 * Makes an element a slider for keyboards and screen readers.
 * @param {HTMLElement} element
 * @param {string} label
 * @param {(by: number, far: boolean) => void} onKey by is ±1, or ±Infinity for an end
 */
export function slider(element, label, onKey) {
  Object.assign(element, { role: "slider", tabIndex: 0, ariaLabel: label, ariaValueMin: "0", ariaValueNow: "0" });
  element.addEventListener("keydown", (event) => {
    const move = sliderKeys[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onKey(move[0], move[1] || event.shiftKey);
  });
  return element;
}

/**
 * @param {HTMLElement} element a slider
 * @param {number} value
 * @param {number} most
 * @param {string} text
 */
export function announce(element, value, most, text) {
  Object.assign(element, { ariaValueNow: String(value), ariaValueMax: String(most), ariaValueText: text });
}
