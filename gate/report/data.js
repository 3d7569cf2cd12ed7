// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What page_data.cpp wrote into the page, and the checks and rows that it stands for.

/**
 * A `run` is a place in `report.runs`. Ids and messages recur in every run, so the page holds each
 * once, and the numbers that stand for them are places in `report.texts`.
 * @typedef {{summary: string, holds: string, blocks: boolean, checks: number[], runs: number[],
 *   example: {run: number, id: string}}} Cause
 * @typedef {{blocks: boolean, kind: string, subject: string, text: string, where: string, runs: number[]}} Finding
 * @typedef {{id: string, explanation: string, workaround: string, link: string, effect: string,
 *   touches: string, blocks: boolean, isOfAllLocks: boolean, runs: number[], goneIn: number[], checks: number}} Defect
 * @typedef {{build: string, buildKey: number, program: number, name: string, members: string[], scope: string, blocks: boolean,
 *   counts: number[], checks: number, suiteChecks: number, rows: number, wrongRows: number, slower: number, compared: boolean}} Run
 * @typedef {{texts: string[], specs: Record<number, number[]>, aliases: Record<string, string>, causes: Cause[], findings: Finding[], defects: Defect[], runs: Run[]}} StoredReport
 *
 * @typedef {Record<string, Record<string, number>>} Histograms
 * @typedef {{counts?: Record<string, number>, histograms?: Histograms}} Evidence
 * @typedef {[id: number, outcome: number, message?: number, defect?: number, kernel?: number, evidence?: Evidence]} StoredCheck
 * @typedef {{verdict: string, before: number, after: number, text: string}} Change
 * @typedef {{name: string, rate: number, spread: number, fastest?: string, cliff?: {factor: number, than: string}, change?: Change}} StoredRow
 * @typedef {{environment: object, replay: string[], checks: StoredCheck[], rows: StoredRow[]}} Details
 *
 * @typedef {ReturnType<typeof specOf> & {id: string, run: number, outcome: string, message: string, defect: string,
 *   kernel: string, evidence: Evidence}} Check
 * @typedef {StoredRow & {run: number, kind: string, axes: Record<string, string>}} Row
 */

/** @param {string} id */
const dataOf = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "");

/** @type {StoredReport} */
const report = dataOf("report");
const allRuns = [...report.runs.keys()];

/** In the order of the enums Outcome and Mark. */
const storedOutcomes = ["skipped", "observed", "unexposed", "pass", "known-defect", "inconclusive", "fail", "lost", "worse", "waived"];
/** Those that say that something is wrong, or may be. */
const troubles = ["fail", "worse", "lost", "inconclusive", "known-defect", "waived"];
/** The most in need of attention first. */
const outcomes = [...troubles, "pass", "unexposed", "observed", "skipped"];

/** @type {<T>(make: (run: number) => T) => (run: number) => T} */
function onceForEachRun(make) {
  const made = new Map();
  return (run) => made.get(run) ?? made.set(run, make(run)).get(run);
}

/** @type {(run: number) => Details} */
const detailsOf = onceForEachRun((run) => dataOf(`run${run}`));

/**
 * `operation` is shared by all forms of a `call`.
 * @param {number} id
 */
function specOf(id) {
  const [space, family, subject, call, operation, type, variant] = report.specs[id].map((part) => report.texts[part]);
  return { space, family, subject, call, operation, type, variant: variant ? variant.split("/") : [] };
}

/**
 * The name of the application's kernel that a check is about. Empty for a check of a call.
 * @type {(spec: ReturnType<typeof specOf>, label: string) => string}
 */
function kernelOf({ family, subject, call, type }, label) {
  const name = new Map([["race_check", call], ["kernel", type], ["scan", subject]]).get(family);
  return name === undefined ? "" : label || name;
}

/** @type {(run: number) => Check[]} */
const checksOf = onceForEachRun((run) =>
  detailsOf(run).checks.map(([id, outcome, message = 0, defect = 0, kernel = 0, evidence = {}]) => {
    const { texts } = report;
    const spec = specOf(id);
    return {
      ...spec, id: texts[id], run, outcome: storedOutcomes[outcome], message: texts[message],
      defect: texts[defect], kernel: kernelOf(spec, texts[kernel]), evidence,
    };
  }));

/** @type {(run: number) => Row[]} */
const rowsOf = onceForEachRun((run) =>
  detailsOf(run).rows.map((row) => {
    const [kind, ...axes] = row.name.split("/");
    return { ...row, run, kind, axes: Object.fromEntries(axes.map((axis) => axis.split(":"))) };
  }));

/** @param {Cause} cause */
function checksOfCause(cause) {
  const ids = new Set(cause.checks.map((id) => report.texts[id]));
  return cause.runs.flatMap(checksOf).filter((check) => check.outcome === "fail" && ids.has(check.id));
}

/**
 * The id goes into a shell command and a regular expression, so only plain characters are kept.
 * Empty where only the application can run the check.
 * @type {(run: number, id: string) => string}
 */
const replayCommand = (run, id) => detailsOf(run).replay.join(id.replace(/[^\w/:]/g, "."));

/** @type {<T>(items: T[], keyOf: (item: T) => string) => Map<string, T[]>} */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** @type {(a: string, b: string) => number} */
const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** @type {<T>(items: T[], keyOf: (item: T) => string) => string[]} */
const distinct = (items, keyOf) => [...new Set(items.map(keyOf))];
