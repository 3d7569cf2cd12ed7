// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tables that scroll by themselves, and are one stop for the Tab key.

/**
 * Arrow keys, Home and End move among the links of the rows, which are `tr` or `.row` elements. Past a row's
 * last link they scroll, and a container without links takes the focus itself.
 * @type {<E extends HTMLElement>(container: E) => E}
 */
function withArrowKeys(container) {
  const rows = [...container.querySelectorAll("tr, .row")]
    .map((row) => [...row.querySelectorAll("a")]).filter((row) => row.length > 0);
  const links = rows.flat();
  /** @param {EventTarget | null} chosen */
  const makeStop = (chosen) => links.forEach((one) => (one.tabIndex = one === chosen ? 0 : -1));
  makeStop(links[0]);
  if (links.length === 0) container.tabIndex = 0;
  container.addEventListener("focusin", ({ target }) => target instanceof HTMLAnchorElement && makeStop(target));
  container.addEventListener("keydown", (event) => {
    const from = links.find((one) => one === event.target);
    if (!from || event.altKey || event.metaKey) return;
    const row = rows.findIndex((own) => own.includes(from));
    const column = rows[row].indexOf(from);
    /** @param {Element} one */
    const distance = (one) => Math.abs(one.getBoundingClientRect().x - from.getBoundingClientRect().x);
    /** @param {HTMLElement[]} own */
    const nearest = (own = []) => [...own].sort((a, b) => distance(a) - distance(b))[0];
    /** @type {Record<string, HTMLElement | undefined>} */
    const targets = {
      ArrowLeft: rows[row][column - 1], ArrowRight: rows[row][column + 1],
      ArrowUp: nearest(rows[row - 1]), ArrowDown: nearest(rows[row + 1]),
      Home: rows[row][0], End: rows[row].at(-1),
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    const target = targets[event.key];
    target?.focus();
    /** @type {Record<string, number | undefined>} */
    const steps = { ArrowLeft: target ? 0 : -80, ArrowRight: target ? 0 : 80, Home: -container.scrollWidth, End: container.scrollWidth };
    container.scrollBy(steps[event.key] ?? 0, 0);
  });
  return container;
}

/**
 * The first entry of each row is its label, which stays in sight.
 * @type {(style: string, headings: string[], rows: Child[][]) => HTMLElement}
 */
const table = (style, headings, rows) =>
  withArrowKeys(html("div", { class: "scrolls" }, html("table", { class: style },
    html("thead", {}, html("tr", {}, headings.map((name) => html("th", { scope: "col" }, html("span", {}, name))))),
    html("tbody", {}, rows.map(([label, ...cells]) =>
      html("tr", {}, html("th", { scope: "row" }, label), cells.map((cell) => html("td", {}, cell))))))));

/**
 * @type {<T>(style: string, items: T[], rowOf: (item: T) => string, columnOf: (item: T) => string,
 *   drawCell: (items: T[]) => Child) => HTMLElement}
 */
function pivot(style, items, rowOf, columnOf, drawCell) {
  const columns = distinct(items, columnOf);
  return table(style, ["", ...columns], [...groupBy(items, rowOf)].map(([name, own]) => {
    const cells = groupBy(own, columnOf);
    return [name, ...columns.map((column) => cells.get(column)).map((cell) => cell && drawCell(cell))];
  }));
}
