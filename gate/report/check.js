// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One check: its outcome, its evidence, and the command that runs it again.

/** @type {(side: string, counts: Record<string, number>) => HTMLElement} */
function histogram(side, counts) {
  const isControl = side === "twin";
  const most = Math.log10(1 + Math.max(...Object.values(counts)));
  const rows = Object.entries(counts).map(([values, count]) => {
    const isWeak = values.endsWith("(weak)");
    const style = !isWeak ? "" : isControl ? "expected" : "forbidden";
    return [values, withCommas(count),
      html("div", { class: `bar ${style}`, style: `width:${(8 * Math.log10(1 + count)) / most}rem` }),
      isWeak && (isControl ? "expected here" : "forbidden")];
  });
  return html("figure", {}, html("figcaption", {}, isControl ? "Negative control: the same test without ordering" : "The test"),
    html("p", { class: "hint" }, isControl
      ? "A weak outcome here is no fault. It shows that this hardware reorders, so that the test was able to fail."
      : "A weak outcome is one that the ordering forbids, and fails the test."),
    table("figures", ["values read", "times", "log scale", ""], rows));
}

/** @param {Check} check */
function checkPage(check) {
  const { run, id, outcome, space, operation, type, kernel } = check;
  const cause = outcome === "fail" && report.causes.find((one) => one.runs.includes(run) && one.checks.some((text) => report.texts[text] === id));
  const defect = defectNamed(check.defect);
  const evidence = Object.entries(check.evidence.counts ?? {}).map(([name, count]) => `${withCommas(count)} ${evidenceName(name) || spaced(name)}`);
  return [html("section", {}, html("h2", { class: "id" }, id),
    html("p", {}, outcomeBadge(outcome), " ", outcomeMeaning(outcome)),
    check.message && html("pre", { class: "card" }, check.message),
    commandLine(replayCommand(run, id)),
    definitions([
      ["Cause", cause && link({ view: "checks", cause: report.causes.indexOf(cause) }, cause.summary)],
      ["Kernel", kernel],
      ["Asks", familyMeaning(check.family)],
      ["Evidence", evidence.join("; ")],
      ["Run", [runLink(run), `; ${report.runs[run].build}`]],
      ["See also", kernel ? link({ view: "checks", kernel }, "all checks of this kernel")
        : link({ view: "checks", space, operation, type }, `all checks of ${operation} on ${type}, on ${space}`)],
    ]),
    remarksOn(run, id),
    defect && outcome !== "known-defect" && html("p", {}, "This defect is listed for the check, and did not show in it in this run:"),
    defect && defectCard(defect),
    Object.entries(check.evidence.histograms ?? {}).map(([side, counts]) => histogram(side, counts)))];
}

/** @type {(place: URLSearchParams, run: number | undefined) => Part[] | undefined} */
function checkView(place, run) {
  const check = run === undefined ? undefined : checksOf(run).find(({ id }) => id === place.get("id"));
  return check && checkPage(check);
}
