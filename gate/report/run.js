// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One run: totals for each family, and grids whose cells lead to their checks.

/**
 * Whether a grid shows a check. That of operations has all that is known of a call, so that a tick can be trusted.
 * @type {(check: Check, grid: string) => boolean}
 */
function isInGrid({ family, subject, call, evidence }, grid) {
  if (subject === "litmus" || evidence.histograms) return grid === "litmus";
  if (grid !== "operations") return grid === family;
  if (family === "call_sites") return !/fence|_and_load/.test(call); // those are about an order, as litmus tests are
  return family !== "containers" && (family !== "patterns" || subject === "libraries");
}

/**
 * What other programs found wrong with the calls of a run's build, as atomicheck-codegen may for a GPU.
 * @param {number} run
 */
const troublesBeside = (run) => allRuns
  .filter((other) => report.runs[other].buildKey === report.runs[run].buildKey && report.runs[other].program !== report.runs[run].program)
  .flatMap(checksOf).filter((check) => troubles.includes(check.outcome) && !check.kernel);

/** @type {(run: number) => Set<string>} */
const lockedTypesOf = onceForEachRun((run) => new Set(checksOf(run)
  .filter(({ family, subject, message, outcome, defect }) =>
    (family === "codegen" && subject === "kokkos" && message === "lock") || (outcome === "known-defect" && defectNamed(defect)?.isOfAllLocks))
  .map(({ space, type }) => `${space}/${type}`)));

/** @type {(run: number) => Check[]} */
const lockDefectChecksOf = onceForEachRun((run) =>
  checksOf(run).filter(({ outcome, defect }) => outcome === "known-defect" && defectNamed(defect)?.isOfAllLocks));

/**
 * A defect of all lock-based types is tried on only a few. It reaches the checks of one call on such a type,
 * unless one of them is like those that show it, and passed.
 * @param {Check[]} checks
 */
function defectThatReaches(checks) {
  const { run, space, type } = checks[0];
  if (!checks.some(({ subject }) => subject === "kokkos")) return "";
  /** @type {(a: Check, b: Check) => boolean} */
  const areAlike = (a, b) => a.family === b.family && a.subject === b.subject && String(a.variant) === String(b.variant);
  const shown = lockDefectChecksOf(run).find((tried) => tried.space === space &&
    !lockDefectChecksOf(run).some((one) => one.defect === tried.defect && checks.some((check) => check.outcome === "pass" && areAlike(check, one))));
  return shown && allRuns.some((other) => lockedTypesOf(other).has(`${space}/${type}`)) ? shown.defect : "";
}

/**
 * What a check is about besides its operation: the kind of a call site, or what is asked of a container.
 * @param {Check} check
 */
function partOf({ family, variant }) {
  if (family === "containers") return variant.at(-1) ?? "";
  return family === "call_sites" ? (variant[0] ?? "").replace(/.*_operand$/, "operand") : variant.join(" ");
}

/**
 * Shows the worst outcome, and beside it those that a pass would hide.
 * @type {(grid: string, checks: Check[], by: string[], label?: string) => HTMLElement}
 */
function cell(grid, checks, by, label = "") {
  const counts = groupBy(checks, (check) => check.outcome);
  const present = outcomes.filter((outcome) => counts.has(outcome));
  const [worst] = present;
  // Instructions that were judged right are observations too, but a pass hides nothing of them.
  const also = ["lost", "observed", "unexposed"].find((outcome) =>
    outcome !== worst && counts.get(outcome)?.some(({ family }) => family !== "codegen" || outcome === "lost"));
  /** @type {Place} */
  const place = { view: "checks", grid, ...Object.fromEntries(["run", "space", ...by].map((name) => [name, filters[name](checks[0])])) };
  if (checks.some((check) => check.run !== checks[0].run)) delete place.run;
  const title = `${by.map((name) => place[name]).join(" of ")}: ${present.map((outcome) => `${counts.get(outcome)?.length} ${spaced(outcome)}`).join(", ")}`;
  const reach = grid === "operations" && worst === "pass" && defectThatReaches(checks);
  if (reach) {
    const longer = `${title}; the defect ${reach} applies to every type that takes a lock`;
    return html("a", { class: "cell reached", title: longer, "aria-label": longer, href: addressOf({ ...place, reach }) }, "(k)");
  }
  const style = worst === "pass" && also ? "observed" : worst;
  return html("a", { class: `cell ${style}`, title, "aria-label": title, href: addressOf(place) },
    signOf(worst), also && html("small", {}, signOf(also)), label && ` ${label}`);
}

/**
 * For families whose rows have few columns in common: each cell bears its own name.
 * @type {(grid: string, checks: Check[], rowName: string, cellName: string, meaningOf?: (row: string) => string) => HTMLElement}
 */
const namedCells = (grid, checks, rowName, cellName, meaningOf = () => "") =>
  withArrowKeys(html("div", {}, [...groupBy(checks, filters[rowName])].map(([row, own]) =>
    html("div", { class: "row named" }, html("div", {}, html("b", {}, spaced(row)), html("div", { class: "hint" }, meaningOf(row))),
      html("div", { class: "badges" }, [...groupBy(own, filters[cellName])].map(([name, some]) => cell(grid, some, [cellName, rowName], spaced(name))))))));

/** @type {[grid: string, title: string, explanation: string, draw: (checks: Check[]) => HTMLElement][]} */
const grids = [
  ["operations", "Operations and types", "A cell stands for all forms, families and call sites of one operation on one type. It shows the worst outcome, and a small letter for one that this would hide. A cell with (k) passed, but its type takes a lock, and a defect of all such types showed.",
    (checks) => {
      /** @param {Check} check */
      const callOf = ({ space, operation, type }) => `${space}/${operation}/${type}`;
      const beside = groupBy(troublesBeside(checks[0].run).filter((check) => isInGrid(check, "operations")), callOf);
      return pivot("grid", checks, filters.type, filters.operation, (own) => cell("operations", [...own, ...beside.get(callOf(own[0])) ?? []], ["operation", "type"]));
    }],
  ["containers", "Containers", `${familyMeaning("containers")} A sequence is calls on one thread against a model, and a race is calls from all threads at once.`,
    (checks) => namedCells("containers", checks, "operation", "part")],
  ["call_sites", "Call sites", familyMeaning("call_sites"), (checks) => namedCells("call_sites", checks, "part", "operation", callSiteMeaning)],
  ["litmus", "Litmus tests", "Each looks for an outcome that its fences or memory orders forbid.",
    (checks) => pivot("grid", checks, filters.operation, filters.part, (own) => cell("litmus", own, ["part", "operation"]))],
  ["patterns", "Patterns", familyMeaning("patterns"), (checks) => namedCells("patterns", checks, "subject", "operation")],
];

/** @param {Check[]} checks */
function familyTotals(checks) {
  const present = outcomes.filter((outcome) => checks.some((check) => check.outcome === outcome));
  const { run, space } = checks[0];
  return table("figures totals", ["family", ...present.map(spaced), "asks"], [...groupBy(checks, filters.family)].map(([family, own]) => [
    spaced(family),
    ...present.map((outcome) => {
      const count = own.filter((check) => check.outcome === outcome).length;
      return count > 0 && html("a", { class: `badge ${outcome}`, href: addressOf({ view: "checks", run, space, family, outcome }) }, withCommas(count));
    }),
    html("div", { class: "hint" }, familyMeaning(family)),
  ]));
}

/** @type {(space: string, checks: Check[]) => HTMLElement} */
function spaceSection(space, checks) {
  return section(`Checks on ${space}`, "", familyTotals(checks), grids.flatMap(([grid, title, explanation, draw]) => {
    const own = checks.filter((check) => isInGrid(check, grid));
    return own.length > 0 ? [html("h3", {}, title), html("p", { class: "hint" }, explanation), draw(own)] : [];
  }));
}

/** @type {(place: URLSearchParams, run: number | undefined) => Part[] | undefined} */
function runView(_, run) {
  if (run === undefined) return undefined;
  const checks = checksOf(run);
  const ofKernels = checks.filter((check) => check.kernel);
  const environment = () => definitions([
    ...Object.entries(detailsOf(run).environment).map(([name, value]) => /** @type {[string, string]} */ (
      [spaced(name), typeof value === "object" ? Object.entries(value).map((pair) => pair.join(": ")).join(", ") : String(value)])),
    ["files", report.runs[run].members.join(", ")]]);
  return [
    section("Run", "", html("div", { class: "runs" }, withArrowKeys(html("div", {}, runSummary(run)))), folded("Environment and files", environment),
      checks.length > 0 && legend(outcomes.filter((outcome) => checks.some((check) => check.outcome === outcome))),
      ofKernels.length === 0 && html("p", { class: "hint" }, "The arrow keys move within a table, and Enter opens a cell.")),
    ...kernelSections(ofKernels),
    ...[...groupBy(checks.filter((check) => !check.kernel), filters.space)].map(([space, own]) => spaceSection(space, own)),
    ...benchmarkSections(rowsOf(run)),
  ];
}
