// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The parts that all views are made of. Text from results files only ever becomes text nodes.

/**
 * @typedef {Record<string, string | number>} Attributes
 * @typedef {Node | string | false | undefined} Part
 * @typedef {Part | Part[]} Child
 * @typedef {Record<string, string | number>} Place the parameters of a view, as its address holds them
 */

/** @type {<E extends Element>(node: E, attributes: Attributes, children: Child[]) => E} */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes, ...children: Child[]) => HTMLElementTagNameMap[K]} */
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Place} place */
const addressOf = (place) =>
  `#${new URLSearchParams(Object.entries(place).map(([name, value]) => [name, String(value)]))}`
    .replace(/%2F|%3A/g, decodeURIComponent);

/** @type {(place: Place, ...children: Child[]) => HTMLAnchorElement} */
const link = (place, ...children) => html("a", { href: addressOf(place) }, ...children);

/** @type {(title: string, explanation: Child, ...children: Child[]) => HTMLElement} */
const section = (title, explanation, ...children) =>
  html("section", {}, html("h2", {}, title), explanation && html("p", { class: "hint" }, explanation), ...children);

/** @type {(style: string, text: string) => HTMLElement} */
const badge = (style, text) => html("span", { class: `badge ${style}` }, text);

/** @param {string} outcome */
const outcomeBadge = (outcome) => badge(outcome, `${signOf(outcome)} ${spaced(outcome)}`);

/** @type {(facts: [term: string, meaning: Child][]) => HTMLElement} */
const definitions = (facts) =>
  html("dl", {}, facts.filter(([, meaning]) => meaning).flatMap(([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)]));

/**
 * A heading that draws its body when it is first opened.
 * @type {(title: Child, drawBody: () => Child, isOpen?: boolean) => HTMLElement}
 */
function folded(title, drawBody, isOpen = false) {
  const details = html("details", isOpen ? { open: "" } : {}, html("summary", {}, title), isOpen && drawBody());
  if (!isOpen) details.addEventListener("toggle", () => fill(details, {}, [drawBody()]), { once: true });
  return details;
}

/**
 * The first few items, and a button for more.
 * @type {<T>(items: T[], first: number, draw: (item: T) => Node, style?: string) => HTMLElement}
 */
function paged(items, first, draw, style = "") {
  const list = html("div", { class: style }, items.slice(0, first).map(draw));
  const more = html("button", { class: "more" });
  const label = () => {
    more.textContent = `Show more (${withCommas(items.length - list.childElementCount)} left)`;
    more.hidden = list.childElementCount === items.length;
  };
  more.addEventListener("click", () => {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + 200).map(draw));
    label();
    list.children[shown].querySelector("a")?.focus();
  });
  label();
  return html("div", {}, list, more);
}

/** @param {string} command */
function commandLine(command) {
  if (!command) return undefined;
  const code = html("code", {}, command);
  const button = html("button", { "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    }
  });
  return html("div", { class: "command" }, code, button);
}

/** @param {number} run */
const runLink = (run) => link({ view: "run", run }, report.runs[run].name);

/** @param {number[]} runs */
const runLinks = (runs) => [
  ...runs.slice(0, 3).flatMap((run, index) => [index > 0 && ", ", runLink(run)]),
  runs.length > 3 && ` and ${counted(runs.length - 3, "other run")}`];
