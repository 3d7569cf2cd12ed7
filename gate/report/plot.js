// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Rates on a log scale. The series of one step stand side by side, so that none hides another.

const seriesShapes = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "M-3.5-3.5h7v7h-7z", "M0-4.5l4.5 8h-9z", "M0-5l4 5l-4 5l-4-5z", "M0 4.5l4.5-8h-9z",
];
const seriesColours = 12;

/**
 * A series has one colour and one shape in all plots of the report.
 * @param {string} axis
 */
const seriesOf = (axis) => distinct(allRuns.flatMap(rowsOf).filter((row) => axis !== "type" || row.axes.threads), (row) => row.axes[axis]).filter(Boolean).sort();

/** @type {(series: number, x: number, y: number) => SVGElement} */
const marker = (series, x, y) =>
  svg("path", { class: `marker series${series % seriesColours}`, d: seriesShapes[series % seriesShapes.length], transform: `translate(${x} ${y})` });

/** @type {(shown: string[], allSeries: string[]) => HTMLElement} */
const plotKey = (shown, allSeries) =>
  html("p", { class: "key badges" }, allSeries.map((name, series) => shown.includes(name) &&
    html("span", {}, svg("svg", { viewBox: "-6 -6 12 12", width: 13, "aria-hidden": "true" }, marker(series, 0, 0)), ` ${name}`)));

/** @type {(title: string, rows: Row[], stepAxis: string, seriesAxis: string, allSeries: string[]) => HTMLElement} */
function plot(title, rows, stepAxis, seriesAxis, allSeries) {
  const [left, right, upper, lower] = [54, 376, 10, 170];
  const steps = distinct(rows, (row) => row.axes[stepAxis]).sort(naturalOrder);
  const logs = rows.map((row) => Math.log10(row.rate));
  const [low, high] = [Math.floor(Math.min(...logs) - 0.1), Math.ceil(Math.max(...logs))];
  /** @param {number} log */
  const y = (log) => lower + ((log - low) / (high - low)) * (upper - lower);
  const width = (right - left) / steps.length;
  const parts = [svg("text", { x: (left + right) / 2, y: lower + 30, "text-anchor": "middle" }, stepAxis)];
  for (let log = low; log <= high; ++log) {
    parts.push(svg("path", { class: "rule", d: `M${left} ${y(log)}H${right}` }),
      svg("text", { x: left - 4, y: y(log) + 4, "text-anchor": "end" }, rateText(10 ** log)));
  }
  steps.forEach((step, index) => {
    const middle = left + (index + 0.5) * width;
    parts.push(svg("text", { x: middle, y: lower + 15, "text-anchor": "middle" }, withCommas(Number(step))));
    const own = allSeries.flatMap((name) => rows.filter((row) => row.axes[stepAxis] === step && row.axes[seriesAxis] === name));
    own.forEach((row, place) => {
      const series = allSeries.indexOf(row.axes[seriesAxis]);
      const x = middle + (place - (own.length - 1) / 2) * Math.min(10, (0.85 * width) / own.length);
      const height = y(Math.log10(row.rate));
      parts.push(svg("g", {}, svg("title", {}, `${row.axes[seriesAxis]}: ${rateText(row.rate)}`),
        svg("path", { class: `stem series${series % seriesColours}`, d: `M${x} ${lower}V${height}` }), marker(series, x, height)));
    });
  });
  return html("figure", {}, html("figcaption", {}, title),
    svg("svg", { class: "plot", viewBox: "0 0 380 205", role: "img", "aria-label": `${title}. The table below has the values.` }, parts));
}

/**
 * One plot for each title that has several steps.
 * @type {(rows: Row[], stepAxis: string, seriesAxis: string, titleOf: (row: Row) => string) => Part[]}
 */
function plots(rows, stepAxis, seriesAxis, titleOf) {
  const allSeries = seriesOf(seriesAxis);
  const drawn = [...groupBy(rows, titleOf)].filter(([, own]) => distinct(own, (row) => row.axes[stepAxis]).length > 1);
  return drawn.length === 0 ? [] : [plotKey(distinct(drawn.flatMap(([, own]) => own), (row) => row.axes[seriesAxis]), allSeries),
    html("div", { class: "plots" }, drawn.map(([title, own]) => plot(title, own, stepAxis, seriesAxis, allSeries)))];
}
