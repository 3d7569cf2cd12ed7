// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Draws the view that the address names, so that each can be sent to someone, and Back works.

/** @type {Map<string, (place: URLSearchParams, run: number | undefined) => Part[] | undefined>} */
const views = new Map([
  ["overview", overview], ["run", runView], ["checks", checksView], ["check", checkView], ["row", rowView], ["finding", findingView],
]);

function drawView() {
  const place = new URLSearchParams(location.hash.slice(1));
  const view = place.get("view") ?? "overview";
  const parts = views.get(view)?.(place, allRuns.find((run) => String(run) === place.get("run")));
  return html("main", { tabindex: -1, "data-view": view },
    html("nav", {}, link({ view: "overview" }, "Overview"), link({ view: "checks" }, "Search")),
    parts ?? section("Not in this report", "The address may be that of another report."));
}

/**
 * The latest views as they were left, with all that was unfolded and scrolled, by the key in their entry of the history.
 * @typedef {{main: HTMLElement, focused: HTMLElement, top: number, lefts: [Element, number][]}} Visit
 * @type {Map<string, Visit>}
 */
const visits = new Map();
const mostVisits = 30;
/** @type {Visit | undefined} */
let current;

function showView() {
  if (current) {
    current.top = scrollY;
    current.lefts = [...current.main.querySelectorAll(".scrolls")].map((box) => [box, box.scrollLeft]);
  }
  const key = history.state?.key ?? `${Date.now()} ${performance.now()}`;
  history.replaceState({ key }, "");
  const main = visits.get(key)?.main ?? drawView();
  const isFirst = !current;
  current = visits.get(key) ?? { main, focused: main, top: 0, lefts: [] };
  visits.delete(key);
  visits.set(key, current);
  if (visits.size > mostVisits) visits.delete([...visits.keys()][0]);

  document.body.dataset.view = main.dataset.view;
  document.querySelector("main")?.replaceWith(main);
  for (const [box, left] of current.lefts) box.scrollLeft = left;
  if (!isFirst) current.focused.focus({ preventScroll: true });
  scrollTo(0, current.top);
}

addEventListener("click", ({ target }) => {
  const followed = target instanceof Element && target.closest("a");
  if (followed && current) current.focused = followed;
});
addEventListener("hashchange", showView);
history.scrollRestoration = "manual";
showView();
