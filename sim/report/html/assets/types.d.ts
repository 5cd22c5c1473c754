// The data that Go hands to the modules: see views.go and package timeline.

type Fate = "lost" | "phantom" | "stalled" | "expired" | "duplicated" | "skipped" | "delivered" | "not-owed";
type Verdict = "loses" | "phantoms" | "inconclusive" | "stalls" | "expires" | "duplicates" | "not-applicable" | "clean";
type Guarantee = "exactly-once" | "at-least-once" | "at-most-once" | "none" | "inconclusive";

/** Records of one partition, by their numbers in it. */
type Span = [partition: number, from: number, until: number];
/** One record. */
type Chosen = { partition: number; record: number };
type Totals = [inMemory: number, inWAL: number, inSink: number, exposed: number, uncommitted: number];
/** An offset that does not exist is -1. */
type Offsets = [partition: number, read: number, output: number, next: number, exposed: number, ...stored: number[]];
type Point = [x: number, y: number];

interface Step {
  at: number;
  since?: number;
  events?: number;
  kind: string;
  text: string;
  lanes?: number[];
  records?: Span[];
  partial?: boolean;
  totals?: Totals;
  offsets?: Offsets[];
}

interface Lane {
  name: string;
  role: "main" | "worker" | "durable" | "place";
  note?: string;
  lives?: { from: number; until: number; exit?: string }[];
}

interface Stretch {
  from: number;
  until: number;
  offset: number;
  end: number;
  fate: Fate;
  mix?: Record<string, number>;
}

interface Partition {
  name: string;
  records: number;
  arrivals?: { since: number; at: number; from: number; until: number; offset: number; end: number }[];
  stretches?: Stretch[];
}

interface Cause {
  harm: Fate;
  mechanism: string;
  text: string;
  records?: Span[];
  steps?: number[];
}

interface Result {
  consumer: string;
  verdict: Verdict;
  counts: Record<string, number>;
  faults?: { fault: string; state: string; why?: string }[];
  findings?: { kind: string; detail: string }[];
  notes?: string[];
  unmet?: string;
  settings?: { name: string; value: string; source: string }[];
  end: number;
  lanes: Lane[];
  places?: string[];
  steps?: Step[];
  partitions?: Partition[];
  partitionCount: number;
  causes?: Cause[];
  causeCount: number;
}

interface Run {
  scenario: string;
  about?: string;
  world?: string;
  results: Result[];
  not_run?: string[];
}

/** Its time is in nanoseconds, unlike those of a Run. */
interface CrashPoint {
  fault: string;
  at: number;
  trials: number;
  verdict: Verdict;
  where: string;
  example: string;
}

interface Phase {
  where: string;
  fault: string;
  trials: number;
  verdicts?: Record<string, number>;
}

interface Counterexample {
  harm: Fate;
  mechanism: string;
  cause: string;
  seen: number;
  scenario: string;
}

interface Explored {
  consumer: string;
  guarantee: Guarantee;
  evidence: string;
  points?: CrashPoint[];
  windows: Phase[] | null;
  counterexamples: Counterexample[] | null;
  conditions?: { when: string; guarantee: Guarantee; counterexample: Counterexample }[];
  not_tried: string[] | null;
  notes?: string[];
  runs?: (Run | null)[];
}

interface Exploration {
  scenario: string;
  about?: string;
  results: Explored[];
  not_run?: string[];
}

interface PageData {
  run?: Run;
  compare?: Run[];
  exploration?: Exploration;
}
