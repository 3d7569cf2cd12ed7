// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The first view: the causes, every run at a glance, and then the rest.

/** @type {(run: Run, outcome: string) => number} */
const countOf = (run, outcome) => run.counts[storedOutcomes.indexOf(outcome)];

/** @param {number} index */
const runCounts = (index) =>
  outcomes.map((outcome) => {
    const count = countOf(report.runs[index], outcome);
    return count > 0 && html("a", { class: `badge ${outcome}`, title: outcomeMeaning(outcome), href: addressOf({ view: "checks", run: index, outcome }) },
      `${withCommas(count)} ${spaced(outcome)}`);
  });

/**
 * What the counts of the outcomes add up to.
 * @param {Run} run
 */
function extentText({ counts, checks, suiteChecks }) {
  const missing = counts.reduce((sum, count) => sum + count) - checks;
  const own = checks < suiteChecks ? `${withCommas(checks)} of ${counted(suiteChecks, "check")}` : counted(checks, "check");
  return `${own}${missing > 0 ? `, and ${withCommas(missing)} that only the baseline has` : ""}:`;
}

/** @param {number} index */
function runSummary(index) {
  const run = report.runs[index];
  const others = run.members.length - 1;
  const isClear = run.slower + run.wrongRows === 0 && troubles.every((outcome) => countOf(run, outcome) === 0);
  return html("div", { class: `row run ${run.blocks ? "blocks" : ""}` },
    run.blocks ? badge("fail", "✗ blocks") : isClear ? badge("pass", "✓ clear") : badge("known-defect", "excused"),
    html("div", {}, html("b", {}, runLink(index)), others > 0 && ` and ${withCommas(others)} alike`,
      html("div", { class: "hint" }, `${run.build}; ${run.scope}`)),
    html("div", { class: "badges" }, run.rows + run.wrongRows === 0 && html("span", { class: "hint" }, extentText(run)), runCounts(index),
      run.wrongRows > 0 && badge("fail", `${withCommas(run.wrongRows)} wrong`),
      run.slower > 0 && badge("fail", `${withCommas(run.slower)} slower`),
      run.rows > 0 && badge("skipped", counted(run.rows, "benchmark row")),
      run.rows > 0 && !run.compared && badge("skipped", "not compared")));
}

function overview() {
  const blockingFirst = [...allRuns].sort((a, b) => Number(report.runs[b].blocks) - Number(report.runs[a].blocks));
  const shown = outcomes.filter((outcome) => report.runs.some((run) => countOf(run, outcome) > 0));
  const reasons = [causesSection(), findingsSection(true)].filter(Boolean);
  const runs = section(`Runs (${withCommas(allRuns.length)})`, "", withArrowKeys(html("div", { class: "runs" }, blockingFirst.map(runSummary))));
  return [
    // Side by side, so that many reasons do not push the runs off the first screen.
    reasons.length > 0 ? html("div", { class: "columns" }, html("div", {}, reasons), runs) : runs,
    findingsSection(false), defectsSection(),
    shown.length > 0 && section("What the outcomes mean", "", legend(shown)),
  ];
}

/** @param {string[]} shown */
const legend = (shown) =>
  html("dl", { class: "legend" }, shown.flatMap((outcome) => [html("dt", {}, outcomeBadge(outcome)), html("dd", {}, outcomeMeaning(outcome))]));
