// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The checks and benchmark rows of all runs, narrowed by filters and by words, with totals.

/** @type {Record<string, (check: Check) => string>} */
const filters = {
  run: (check) => String(check.run),
  space: (check) => check.space,
  family: (check) => check.family,
  subject: (check) => check.subject,
  operation: (check) => check.operation,
  type: (check) => check.type,
  outcome: (check) => check.outcome,
  defect: (check) => check.defect,
  kernel: (check) => check.kernel,
  // The cells of a run's view choose by this, and by their grid.
  part: (check) => partOf(check),
};

/** @type {(check: Check, place: URLSearchParams) => boolean} */
const passesFilters = (check, place) =>
  [...place].every(([name, value]) => (name === "grid" ? isInGrid(check, value) : !Object.hasOwn(filters, name) || filters[name](check) === value));

/** @type {Record<string, (row: Row) => string>} */
const rowFilters = {
  run: (row) => String(row.run), space: (row) => row.axes.space, subject: (row) => row.axes.subject, operation: (row) => operationOfRow(row), type: (row) => idName(row.axes.type ?? ""),
};

/** @param {Row} row */
const operationOfRow = ({ axes }) => (axes.op === undefined ? "" : ["sum", "count"].includes(axes.op) ? "add" : axes.op);

/**
 * No row passes a filter that only checks have.
 * @type {(row: Row, place: URLSearchParams) => boolean}
 */
const rowPassesFilters = (row, place) =>
  [...place].every(([name, value]) => ["view", "words"].includes(name) || (Object.hasOwn(rowFilters, name) && rowFilters[name](row) === value));

/**
 * As id_name does: `int64_t` is `long` in an id, and `Kokkos::complex<double>` is `complex_double`.
 * @param {string} typed
 */
function idName(typed) {
  const name = typed.replace(/kokkos::|std::|experimental::|atomic_(?!view|ref)|^__|_t$/g, "").replace(/^complex<(\w+)>$/, "complex_$1");
  return Object.hasOwn(report.aliases, name) ? report.aliases[name] : name;
}

/**
 * The words as ids have them. Those that make one type, such as `long unsigned int`, are one.
 * @param {string} query
 */
function searchWords(query) {
  const typed = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {number} count */
  const joined = (count) => typed.slice(0, count).map((word) => word.replace(/^__/, "")).join("_");
  const words = [];
  while (typed.length > 0) {
    const count = [4, 3, 2].find((some) => some <= typed.length && (Object.hasOwn(report.aliases, joined(some)) || joined(some) === "long_double"));
    words.push(idName(count ? joined(count) : typed[0]));
    typed.splice(0, count ?? 1);
  }
  return words.filter(Boolean);
}

/**
 * `whole` are the items that have each word as one of their names. `partly` are those that have some only within a
 * longer name or in their text.
 * @type {<T>(items: T[], words: string[], namesOf: (item: T) => string[], textOf: (item: T) => string) => {whole: T[], partly: T[]}}
 */
function withWords(items, words, namesOf, textOf) {
  if (words.length === 0) return { whole: items, partly: [] };
  const byMatch = groupBy(items, (item) => {
    const names = namesOf(item).map((name) => name.toLowerCase());
    const rest = words.filter((word) => !names.includes(word));
    if (rest.length === 0) return "whole";
    const text = `${names.join(" ")} ${textOf(item).toLowerCase()}`;
    return rest.every((word) => text.includes(word)) ? "partly" : "";
  });
  return { whole: byMatch.get("whole") ?? [], partly: byMatch.get("partly") ?? [] };
}

/** @param {Check} check */
const namesOfCheck = ({ id, space, family, subject, call, type, variant, operation, outcome, defect, kernel }) =>
  [id, space, family, subject, call, type, ...variant, operation, outcome, defect, kernel];

/** @param {Row} row */
const namesOfRow = (row) => [row.name, ...row.name.split("/"), ...Object.values(row.axes).map(String), operationOfRow(row),
  rowFilters.type(row), row.axes.form?.replace("op", row.axes.op) ?? "", row.change?.verdict ?? ""];

/** @param {Row} row */
const rowLine = (row) =>
  html("div", { class: "line" }, badge(row.change?.verdict === "slower" ? "fail" : "skipped", rowRate(row)),
    html("div", {}, html("span", { class: "id" }, rowLink(row, row.name)),
      allRuns.length > 1 && html("span", { class: "hint" }, ` ${report.runs[row.run].name}`),
      row.change && html("div", { class: "hint clipped" }, `${row.change.verdict}: ${row.change.text}`)));

/** @param {Check} check */
const checkLine = (check) =>
  html("div", { class: "line" }, outcomeBadge(check.outcome),
    html("div", {}, html("span", { class: "id" }, checkLink(check)),
      allRuns.length > 1 && html("span", { class: "hint" }, ` ${report.runs[check.run].name}`),
      html("div", { class: "hint clipped" }, (check.outcome === "known-defect" && defectNamed(check.defect)?.explanation) || check.message.split("\n")[0])));

/** @type {(checks: Check[], rows: Row[], place: URLSearchParams) => Part[]} */
function matches(checks, rows, place) {
  const byOutcome = groupBy(checks, (check) => check.outcome);
  const shown = outcomes.filter((outcome) => byOutcome.has(outcome));
  const rowCount = counted(rows.length, "benchmark row");
  return [
    html("p", { class: "totals badges", role: "status" }, (checks.length > 0 || rows.length === 0) && html("b", {}, counted(checks.length, "check")),
      shown.map((outcome) => html("a", { class: `badge ${outcome}`, href: addressOf({ ...Object.fromEntries(place), outcome }) },
        `${withCommas(byOutcome.get(outcome)?.length ?? 0)} ${spaced(outcome)}`)),
      rows.length > 0 && html("b", {}, rowCount)),
    paged(shown.flatMap((outcome) => byOutcome.get(outcome) ?? []), rows.length > 0 ? 20 : 50, checkLine),
    rows.length > 0 && html("div", {}, checks.length > 0 && html("h3", {}, rowCount), paged(rows, 50, rowLine)),
    legend(shown),
  ];
}

/** @type {(checks: Check[], place: URLSearchParams) => Part[]} */
function searchResults(checks, place) {
  const words = searchWords(place.get("words") ?? "");
  const found = withWords(checks.filter((check) => passesFilters(check, place)), words, namesOfCheck, (check) => check.message);
  const rows = withWords(allRuns.flatMap(rowsOf).filter((row) => rowPassesFilters(row, place)), words, namesOfRow, () => "");
  const others = found.partly.length + rows.partly.length;
  const partly = () => matches(found.partly, rows.partly, place);
  if (found.whole.length + rows.whole.length === 0) return partly();
  return [...matches(found.whole, rows.whole, place),
    others > 0 && folded(`${withCommas(others)} more have these words only within longer names or messages`, partly)];
}

/** @param {URLSearchParams} place */
function checksView(place) {
  const cause = report.causes[Number(place.get("cause") ?? NaN)];
  if (place.has("cause") && !cause) return undefined;
  const defect = defectNamed(place.get("defect") ?? place.get("reach") ?? "");
  const checks = cause ? checksOfCause(cause) : allRuns.flatMap(checksOf);
  const results = html("div", {}, searchResults(checks, place));
  /** @type {(name: string, value: string) => void} */
  const choose = (name, value) => {
    if (value) place.set(name, value);
    else place.delete(name);
    history.replaceState(history.state, "", addressOf(Object.fromEntries(place)));
    results.replaceChildren(html("div", {}, searchResults(checks, place)));
  };
  const words = html("input", { type: "search", name: "words", value: place.get("words") ?? "", placeholder: "such as: fetch_add double subnormal" });
  words.addEventListener("input", () => choose("words", words.value));
  /** @param {string} name */
  const menu = (name) => {
    const chosen = place.get(name) ?? "";
    const ofRows = !cause && Object.hasOwn(rowFilters, name) ? distinct(allRuns.flatMap(rowsOf), rowFilters[name]) : [];
    const values = [...new Set([...distinct(checks, filters[name]), ...ofRows, chosen])].filter(Boolean).sort(naturalOrder);
    const select = html("select", { name }, html("option", { value: "" }, "all"),
      values.map((value) => html("option", { value }, name === "run" ? report.runs[Number(value)]?.name : value)));
    select.value = chosen;
    select.addEventListener("change", () => choose(name, select.value));
    return html("label", {}, name, select);
  };
  const menus = Object.keys(filters).filter((name) => place.has(name) || !["defect", "kernel", "part"].includes(name));
  return [section(cause ? "The checks of one cause" : "Search", "", cause && causeCard(cause), defect && defectCard(defect),
    html("div", { class: "filters", role: "search" }, html("label", { class: "words" }, "words", words), menus.map(menu)), results)];
}
