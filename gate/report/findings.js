// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Causes of failures, and all else that the gate found.

/** @param {Check} check */
const checkLink = (check) => link({ view: "check", run: check.run, id: check.id }, check.id);

/** @param {string} message */
function firstLines(message) {
  const lines = message.split("\n");
  return html("pre", {}, lines.slice(0, 4).join("\n").slice(0, 400), (lines.length > 4 || message.length > 400) && " …");
}

/** @param {Cause} cause */
function causeCard(cause) {
  const place = { view: "checks", cause: report.causes.indexOf(cause) };
  const example = checksOf(cause.example.run).filter((check) => check.id === cause.example.id)[0];
  return html("article", { class: `card cause ${cause.blocks ? "blocks" : ""}` },
    html("h3", {}, !cause.blocks && badge("known-defect", "waived"), " ", cause.summary),
    cause.holds && html("p", {}, cause.holds),
    example.family === "race_check"
      ? [html("pre", {}, example.message), html("p", {}, html("span", { class: "id" }, checkLink(example)), " in ", runLinks(cause.runs))]
      : [html("p", {}, link(place, counted(cause.checks.length, "failed check")), " in ", runLinks(cause.runs)),
        folded(["For example: ", html("span", { class: "id" }, example.id)], () => [firstLines(example.message), checkLink(example)])],
    commandLine(replayCommand(example.run, example.id)));
}

function causesSection() {
  const { causes } = report;
  return causes.length > 0 && section(causes.length === 1 ? "1 cause of failure" : `${causes.length} causes of failure`, "",
    paged(causes, 8, causeCard));
}

/**
 * The check or row that a finding is about, if the results have it.
 * @param {Finding} finding
 */
const subjectOf = ({ runs, subject }) => ({
  check: runs.slice(0, 1).flatMap(checksOf).find((check) => check.id === subject),
  row: runs.slice(0, 1).flatMap(rowsOf).find((row) => row.name === subject),
});

/** @param {Finding} finding */
function findingEntry(finding) {
  const { kind, subject, text, where, runs } = finding;
  const { check, row } = subjectOf(finding);
  return html("article", { class: "entry" },
    html("h4", { class: "id" }, link({ view: "finding", kind, subject }, subject || kind)),
    text && html("pre", {}, text),
    where && html("p", { class: "hint" }, where),
    (check || row) && commandLine(replayCommand(runs[0], subject)));
}

/** @param {boolean} blocks */
function findingsSection(blocks) {
  const kinds = [...groupBy(report.findings.filter((finding) => finding.blocks === blocks), (finding) => finding.kind)];
  const title = !blocks ? "Worth knowing" : report.causes.some((cause) => cause.blocks) ? "What else blocks" : "What blocks";
  return kinds.length > 0 && section(title, "", kinds.map(([kind, own]) =>
    html("div", { class: `card ${blocks ? "blocks" : ""}` },
      folded(`${kind} (${withCommas(own.length)})`, () => paged(own, blocks ? 2 : 5, findingEntry), blocks || own.length === 1))));
}

/** @param {URLSearchParams} place */
function findingView(place) {
  const finding = report.findings.find(({ kind, subject }) => kind === place.get("kind") && subject === place.get("subject"));
  if (!finding) return undefined;
  const { check, row } = subjectOf(finding);
  if (check) return checkPage(check);
  if (row) return rowPage(row);
  const defect = defectNamed(finding.subject);
  return [section(`${finding.blocks ? "Blocks" : "Note"}: ${finding.kind}`, "", findingEntry(finding), defect && defectCard(defect))];
}

/**
 * What the gate made of one check or row, in this run and in others.
 * @type {(run: number, subject: string) => HTMLElement[]}
 */
function remarksOn(run, subject) {
  /** @type {(runs: number[], blocks: boolean, kind: string, text: string) => HTMLElement} */
  const remark = (runs, blocks, kind, text) => (runs.length === 0 || runs.includes(run)
    ? html("div", { class: `card remark ${blocks ? "blocks" : ""}` }, html("b", {}, `${blocks ? "Blocks" : "Note"}: ${kind}`), html("pre", {}, text))
    : html("div", { class: "card remark" }, html("b", {}, `Not in this run, but ${blocks ? "blocking" : "noted"} in `, runLinks(runs), `: ${kind}`), html("pre", {}, text)));
  const cause = report.causes.find(({ checks }) => checks.some((id) => report.texts[id] === subject));
  const failedIn = (cause ? checksOfCause(cause) : []).filter(({ id }) => id === subject).map((check) => check.run);
  const findings = report.findings.filter((finding) => finding.subject === subject);
  return [
    ...(cause && !failedIn.includes(run) && !findings.some(({ kind }) => kind === "waived") ? [remark(failedIn, true, "failure", cause.summary)] : []),
    ...findings.map(({ runs, blocks, kind, text }) => remark(runs, blocks, kind, text))];
}
