// Scenarios by consumers. The address names the cell that is open, so that
// links and the browser's history work.

import { el, fill, table } from "./dom.js";
import { heading, notRun, runHeading, RunPanel } from "./run.js";
import { outcome } from "./words.js";

/**
 * @param {Run} run
 * @param {number} index
 * @param {Result} result
 * @param {boolean} named whether no column names the consumer
 */
function cell(run, index, result, named) {
  const kinds = [...new Set(result.findings?.map((f) => f.kind))];
  return el("a", { class: "cell", href: `#${new URLSearchParams({ run: String(index), consumer: result.consumer })}`, title: `Open ${result.consumer} in ${run.scenario}` },
    named && el("b", "", result.consumer), outcome(result), el("small", "muted", kinds.join(", ")), result.unmet && el("small", "unmet", "not as expected"));
}

/**
 * @param {Run} run
 * @param {number} index
 */
function link(run, index) {
  return el("a", { href: `#run=${index}`, title: run.about ?? "" }, run.scenario);
}

/** @param {Run[]} runs */
function matrix(runs) {
  const all = runs.flatMap((run) => run.results.map((result) => result.consumer));
  const names = [...new Set(all)];
  // A consumer that few scenarios have would leave its column mostly empty.
  const columns = names.filter((name) => names.length <= 8 || 3 * all.filter((n) => n === name).length >= runs.length);
  const rows = runs.map((run, index) => [
    link(run, index),
    ...columns.map((name) => run.results.filter((r) => r.consumer === name).map((r) => cell(run, index, r, false))[0]),
  ]).filter((row) => row.slice(1).some(Boolean));
  const others = runs.map((run, index) => [
    link(run, index),
    el("div", "bar", ...run.results.filter((r) => !columns.includes(r.consumer)).map((r) => cell(run, index, r, true))),
  ]).filter(([, cells]) => cells.hasChildNodes());
  return el("div", "",
    heading({ scenario: "Which consumer loses or repeats records?", about: "Counts are records, and small print says what was at some time wrong with a stored offset. Open a cell to see why." },
      notRun(...runs)),
    rows.length > 0 && el("section", "card matrix", table(["scenario", ...columns], rows)),
    others.length > 0 && el("section", "card matrix others", table(["scenario", "consumers of its own"], others)));
}

/**
 * @param {HTMLElement} main
 * @param {Run[]} runs
 */
export function showComparison(main, runs) {
  const [grid, opened] = [matrix(runs), el("div", "")];
  const route = () => {
    const address = new URLSearchParams(location.hash.slice(1));
    const [run, consumer] = [runs[Number(address.get("run") ?? -1)], address.get("consumer")];
    grid.hidden = run !== undefined;
    fill(opened);
    if (!run) return;
    const panel = new RunPanel(consumer ? [consumer] : undefined).show(run);
    fill(opened, el("a", { href: "#" }, "‹ All scenarios"), runHeading(run), panel.element);
    scrollTo(0, 0);
  };
  fill(main, grid, opened);
  addEventListener("hashchange", route);
  route();
}
