// The story of one record: everything that touched it, and why it ended as it did.

import { button, el } from "./dom.js";
import { badge, clock, number, plural } from "./words.js";

/** A story keeps this many entries from each of its ends. */
const entriesPerEnd = 15;

/**
 * @param {Span[] | undefined} spans
 * @param {Chosen} chosen
 */
function includes(spans, { partition, record }) {
  return spans?.some(([p, from, until]) => p === partition && from <= record && record < until);
}

/** @param {Step} step */
export function when({ at, since = 0, events }) {
  return events && clock(since) !== clock(at) ? `${clock(since)} to ${clock(at)}` : clock(at);
}

/**
 * The steps that name the record or move the restart position across it, and
 * the ends and starts of processes among those, or that left it without output.
 * @param {Step[]} steps
 * @param {Chosen} chosen
 * @param {number[]} cited steps that belong in any case
 */
function entriesOf(steps, chosen, cited) {
  let passed = false;
  const entries = steps.map((step, index) => {
    const next = step.offsets?.find(([p]) => p === chosen.partition)?.[3];
    const crossed = next !== undefined && next > chosen.record !== passed;
    if (crossed) passed = !passed;
    const told = cited.includes(index) || step.kind !== "retained" && includes(step.records, chosen) || crossed && ["commit", "observe", "resume", "delete"].includes(step.kind);
    const remark = passed ? "A restart would now begin past this record." : "A restart would now read this record again.";
    return { index, step, text: told ? step.text : "", remark: crossed ? remark : "" };
  });
  const [first, last] = [entries.findIndex((e) => e.text), entries.findLastIndex((e) => e.text)];
  const output = entries.some((e) => e.text && e.step.kind === "output");
  const fatal = output || last < 0 ? -1 : entries.findIndex((e) => e.index >= last && e.step.kind === "exit");
  for (const entry of entries.slice(first, Math.max(last, fatal) + 1)) {
    if (["fault", "exit", "start"].includes(entry.step.kind)) entry.text = entry.step.text;
  }
  return entries.filter((entry) => entry.text || entry.remark);
}

/**
 * @param {Result} result
 * @param {Chosen} chosen
 * @param {(step: number) => void} onStep
 * @returns {{title: string, content: import("./dom.js").Child[]}}
 */
export function story({ partitions = [], causes = [], steps = [] }, chosen, onStep) {
  const { record } = chosen;
  const { name, stretches = [], arrivals = [] } = partitions[chosen.partition];
  const stretch = stretches.find((s) => s.from <= record && record < s.until);
  if (!stretch) return { title: "", content: [] };
  if (stretch.mix) {
    const title = `${name}, offsets ${number(stretch.offset)} to ${number(stretch.end - 1)}`;
    const theirs = causes.filter((c) => c.records?.some(([p, from, until]) => p === chosen.partition && from < stretch.until && stretch.from < until));
    return { title, content: [
      el("h4", "bar", title, ...Object.entries(stretch.mix).map(([fate, n]) => badge(/** @type {Fate} */ (fate), `${number(n)} ${fate}`))),
      el("p", "muted", "Fates alternate too often here to follow one record. The option --json lists every range."),
      ...theirs.map((c) => el("p", "", c.text)),
    ] };
  }

  const title = `${name}, offset ${number(stretch.offset + record - stretch.from)}`;
  const cause = causes.find((c) => c.harm === stretch.fate && includes(c.records, chosen));
  const entries = entriesOf(steps, chosen, cause?.steps ?? []);
  const items = entries.map(({ index, step, text, remark }) =>
    el("li", `told-${step.kind}`, button({ title: "Move the scrubber here" }, () => onStep(index), when(step)), el("span", "", text, " ", el("em", "", remark))));
  const sent = arrivals.find((a) => a.from <= record && record < a.until);
  if (sent) {
    const at = sent.since + (sent.at - sent.since) * (record - sent.from) / Math.max(1, sent.until - sent.from - 1);
    const before = entries.findLastIndex(({ step }) => step.at < sent.since) + 1;
    items.splice(before, 0, el("li", "", el("span", "", `${sent.since === sent.at ? "" : "about "}${clock(at)}`), "it was produced"));
  }
  if (items.length > 2 * entriesPerEnd) {
    const omitted = items.length - 2 * entriesPerEnd;
    items.splice(entriesPerEnd, omitted, el("li", "muted", el("span", ""), plural(omitted, "more step")));
  }
  return { title: `${title}: ${stretch.fate}`, content: [
    el("h4", "bar", title, badge(stretch.fate, stretch.fate.replace("-", " "))),
    cause && el("p", "", cause.text),
    el("ol", "", ...items),
    steps.some((step) => step.partial && step.kind !== "retained") && el("p", "muted", "Some steps name too many ranges to keep, so this story may lack a few."),
  ] };
}
