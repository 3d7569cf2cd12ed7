// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The rows of a benchmark run: what changed, what is fastest, the cliffs, and every rate.

/** @type {(row: Row, ...children: Child[]) => HTMLAnchorElement} */
const rowLink = (row, ...children) => link({ view: "row", run: row.run, name: row.name }, ...children);

/**
 * Such as "cuda, sum, int, 1,024 cells".
 * @type {(row: Row, ...leftOut: string[]) => string}
 */
const axesText = (row, ...leftOut) =>
  Object.entries(row.axes).filter(([name]) => !leftOut.includes(name)).map(([name, value]) => {
    if (["cells", "components", "items", "threads"].includes(name)) return counted(Number(value), name.slice(0, -1));
    if (name === "keys" || name === "cell") return `${value} ${name}`;
    return ["replaces", "source", "destination"].includes(name) ? `${name} ${value}` : value;
  }).join(", ");

/** @param {Row} row */
const countsBytes = (row) => ["stream", "between_ranks", "bandwidth"].includes(row.kind);
/** @type {(row: Row, rate?: number) => string} */
const rowRate = (row, rate = row.rate) => (countsBytes(row) ? `${threeDigits(rate / 2 ** 30)}\u00a0GiB/s` : rateText(rate));
/** @param {Row} row */
const rowTitle = (row) => rowLink(row, `${spaced(row.kind)}: ${axesText(row)}`);
/** @param {Row[]} rows */
const rateCell = ([row]) => rowLink(row, row.change?.verdict === "slower" ? badge("fail", `✗ ${rowRate(row)}`) : rowRate(row));

/** @param {Row[]} rows */
function changesSection(rows) {
  const changes = rows.flatMap((row) => (row.change ? [{ row, ...row.change, ratio: row.change.after / row.change.before }] : []))
    .sort((a, b) => a.ratio - b.ratio);
  const byVerdict = groupBy(changes, (change) => change.verdict);
  return section("Against the baseline", changes.length === 0 ? "No row of this run was compared with a baseline." : "Against stored files, each rate is the upper decile of the row's repetitions. For builds timed in turns, it is the median.",
    ["slower", "faster", "unclear", "same"].map((verdict) => {
      const own = byVerdict.get(verdict);
      return own && folded(`${verdict} (${withCommas(own.length)})`, () =>
        table("figures", ["row", "before", "after", "ratio"], own.map(({ row, before, after, ratio }) =>
          [rowTitle(row), rowRate(row, before), rowRate(row, after), `${threeDigits(ratio)}×`])), verdict === "slower");
    }));
}

/** @param {Row[]} rows */
function cliffsSection(rows) {
  const cliffs = rows.flatMap((row) => (row.cliff ? [{ row, ...row.cliff }] : [])).sort((a, b) => b.factor - a.factor);
  return cliffs.length > 0 && section("Cliffs", "A cliff is a row that is over three times slower than an equivalent spelling or a sibling type in the same run. It is no regression.",
    folded(counted(cliffs.length, "row"), () => table("figures", ["row", "rate", "slower by", "than"],
      cliffs.map(({ row, factor, than }) => [rowTitle(row), rowRate(row), `${threeDigits(factor)}×`, than])), cliffs.length <= 10));
}

/** @param {Row[]} rows */
function reductionsSection(rows) {
  /** @param {Row[]} own */
  const casesOf = (own) => [...groupBy(own, (row) => axesText(row, "strategy")).values()];
  /** @param {Row[]} own */
  const winners = (own) => {
    const cases = casesOf(own).filter((rivals) => rivals.length > 1);
    const wins = [...groupBy(cases, ([row]) => row.fastest || "none")].sort(([, a], [, b]) => b.length - a.length);
    if (wins.length <= 1) return wins.length === 0 ? "Only one strategy was measured" : `Fastest: ${wins[0][0]}`;
    return `Fastest of ${counted(cases.length, "case")}: ${wins.map(([strategy, won]) => `${strategy} in ${won.length}`).join(", ")}`;
  };
  /** @param {Row[]} own */
  const rates = (own) => {
    const strategies = distinct(own, (row) => row.axes.strategy);
    return table("figures", ["case", "fastest", ...strategies], casesOf(own).map((rivals) => [
      axesText(rivals[0], "space", "op", "type", "strategy"), html("b", {}, rivals[0].fastest),
      ...strategies.map((name) => rivals.find((row) => row.axes.strategy === name)).map((row) => row && rateCell([row]))]));
  };
  const problems = [...groupBy(rows, ({ axes }) => `${axes.op} of ${axes.type} on ${axes.space}`)];
  return rows.length > 0 && section("Keyed reductions", "Items a second, for each way to reduce values into cells by key. Fewer cells mean more contention.",
    html("p", {}, html("b", {}, `${winners(rows)}.`)),
    definitions(distinct(rows, (row) => row.axes.strategy).sort().map((strategy) => [strategy, strategyMeaning(strategy)])),
    problems.map(([title, own], index) => folded([title, html("span", { class: "hint" }, ` ${winners(own)}`)],
      () => [...plots(own, "cells", "strategy", (row) => `${row.axes.keys} keys`), rates(own)], index === 0)));
}

/** @param {Row[]} unsorted */
function benchmarkSections(unsorted) {
  if (unsorted.length === 0) return [];
  const rows = [...unsorted].sort((a, b) => naturalOrder(a.name, b.name));
  const kinds = groupBy(rows, (row) => (row.kind === "cost" && row.axes.threads ? "threads" : row.kind));
  const reductions = kinds.get("reduce") ?? [];
  kinds.delete("reduce");
  const titleOf = lookUp({
    cost: "The cost of one call", threads: "fetch_add by the number of threads", stream: "Streaming add",
    between_ranks: "Streaming add between ranks", bandwidth: "Bandwidth of a plain copy", scatter: "Kernels that scatter",
  });
  return [changesSection(rows), reductionsSection(reductions), cliffsSection(rows), ...[...kinds].map(([kind, own]) => {
    const column = lookUp({ between_ranks: "destination", scatter: "strategy" })(kind) || "type";
    /** @param {Row} row */
    const columnOf = ({ axes }) => (kind === "between_ranks" ? `to rank ${axes.destination}` : axes[column] ?? "rate");
    return section(titleOf(kind) || kind, countsBytes(own[0]) ? "" : `${kind === "scatter" ? "Iterations" : "Calls"} a second, by all threads together.`,
      kind === "threads" && plots(own, "threads", "type", (row) => axesText(row, "threads", "type")),
      pivot("figures", own, (row) => axesText(row, column), columnOf, rateCell));
  })];
}

/** @param {Row} row */
const rowPage = (row) => [html("section", {}, html("h2", { class: "id" }, row.name),
  definitions([
    ["Median rate", `${rowRate(row)} ± ${Math.round(100 * row.spread)}%`],
    ["Baseline", row.change ? `${row.change.verdict}: ${row.change.text}` : "not compared"],
    ["Cliff", row.cliff && `${threeDigits(row.cliff.factor)}× slower than ${row.cliff.than}`],
    ["Strategy", strategyMeaning(row.axes.strategy)],
    ["Run", [runLink(row.run), `; ${report.runs[row.run].build}`]],
  ]),
  commandLine(replayCommand(row.run, row.name)), remarksOn(row.run, row.name))];

/** @type {(place: URLSearchParams, run: number | undefined) => Part[] | undefined} */
function rowView(place, run) {
  const row = run === undefined ? undefined : rowsOf(run).find(({ name }) => name === place.get("name"));
  return row && rowPage(row);
}
