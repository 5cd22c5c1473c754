// A run: every consumer on one time axis, and below them the chosen ones in full.

import { ticks } from "./axis.js";
import { Detail } from "./detail.js";
import { button, el, fill } from "./dom.js";
import { overviewRow, peakRisk, riskLegend } from "./overview.js";
import { stripLegend } from "./strip.js";

/**
 * @param {{scenario: string, about?: string}} about
 * @param {...import("./dom.js").Child} more
 */
export function heading({ scenario, about }, ...more) {
  return el("header", "heading", el("h1", "", scenario), el("p", "", about), ...more);
}

/** @param {Run} run */
export function runHeading(run) {
  const faults = run.results[0]?.faults?.map((f) => f.fault) ?? [];
  return heading(run, run.world && el("p", "muted", `Run on ${run.world}.`),
    faults.length > 0 && el("p", "muted", `${faults.length > 1 ? "Faults" : "Fault"}: ${faults.join("; ")}.`));
}

/**
 * Names the consumers that the settings did not suit, each reason once.
 * @param {{not_run?: string[]}[]} reports
 */
export function notRun(...reports) {
  const reasons = [...new Set(reports.flatMap((report) => report.not_run ?? []))];
  return reasons.length > 0 && el("ul", "reasons not-run", ...reasons.map((why) => el("li", "", el("b", "", "Not run:"), ` ${why}`)));
}

/** @param {Run} run */
export function lengthOf(run) {
  return Math.max(1, ...run.results.map((result) => result.end));
}

export class RunPanel {
  /** Lies over the time axis, for controls that outlast a redraw. */
  rail = el("div", "rail");
  #ticks = el("div", "");
  #rows = el("div", "rows");
  #leftOut = el("div", "");
  #key = el("div", "bar key");
  #below = el("div", "");
  #all = button("", () => this.open(this.#results.map((r) => r.consumer)), "Open all");
  /** @type {Result[]} */
  #results = [];
  /** @type {Detail[]} */
  #details = [];
  /** @type {string[] | undefined} The consumers that the user opened. */
  #opened;
  #end = 1;

  element = el("div", "run",
    el("section", "card overview",
      el("div", "row head", el("span", "", this.#all), el("div", "ruler", this.#ticks, this.rail), el("span", "muted", "records, by partition")),
      this.#rows, this.#key, this.#leftOut),
    this.#below);

  /** @param {string[]} [opened] the consumers to show in full at first */
  constructor(opened) {
    this.#opened = opened;
  }

  /**
   * Draws a run in place of the last.
   * @param {Run} run
   * @param {number} end of the time axis
   * @param {boolean} passing whether another will follow, so that details which are all but out of sight can wait for it
   */
  show(run, end = lengthOf(run), passing = false) {
    const wait = passing && this.#below.getBoundingClientRect().top > 0.8 * innerHeight;
    [this.#results, this.#end] = [run.results, end];
    const scale = { end, peak: peakRisk(run.results) };
    this.#all.hidden = run.results.length < 2;
    fill(this.#ticks, ticks(end));
    fill(this.#rows, ...run.results.map((result) => overviewRow(result, scale, (chosen) => this.open([result.consumer], chosen))));
    fill(this.#key, riskLegend(), el("span", "end", stripLegend(run.results)));
    fill(this.#leftOut, notRun(run));
    this.#below.style.visibility = wait ? "hidden" : "";
    if (!wait) this.#drawDetails();
    return this;
  }

  /**
   * Shows consumers in full, and perhaps one record of the first.
   * @param {string[]} consumers
   * @param {Chosen} [chosen]
   */
  open(consumers, chosen) {
    this.#opened = consumers;
    this.#drawDetails();
    const [first] = this.#details;
    if (chosen) first.records.choose(chosen);
    const target = chosen ? first.records.strips[chosen.partition] : first.element.querySelector(".knob");
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
    (chosen ? first.records : first).element.scrollIntoView({ block: "start" });
  }

  #drawDetails() {
    const results = this.#results;
    let shown = results.filter((result) => this.#opened?.includes(result.consumer));
    if (shown.length === 0 && this.#opened?.length !== 0) {
      shown = results.length <= 2 ? results : [results.find((r) => r.verdict === "loses") ?? results.find((r) => r.causes) ?? results[0]];
    }
    this.#details = shown.map((result) => new Detail(result, this.#end, (at) => this.#details.forEach((detail) => detail.seek(at))));
    fill(this.#below, ...this.#details.map((detail) => detail.element));
    this.#rows.querySelectorAll(".who").forEach((who, i) => {
      who.ariaExpanded = String(shown.includes(results[i]));
    });
  }
}
