// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A run that is about an application's kernels: a race check, a scan, or check_kernel.

const atomicClasses = ["lock", "cas-loop", "native"];

/**
 * The worst outcome first, and among a scan's observations the slowest class.
 * @type {(a: Check, b: Check) => number}
 */
const worstFirst = (a, b) =>
  outcomes.indexOf(a.outcome) - outcomes.indexOf(b.outcome) || atomicClasses.indexOf(a.message) - atomicClasses.indexOf(b.message);

/**
 * What a check asks of its kernel.
 * @param {Check} check
 */
function aspectOf({ family, subject, call, type, variant }) {
  if (family === "race_check") return subject === "kernel" ? "" : spaced(subject);
  if (family === "kernel" || subject === "code") return [call, ...variant].join(", ");
  return [call === "all" ? "its worst atomic" : `${spaced(call)}${Number(type) > 0 ? `, ${type} bits` : ""}`, ...variant].join(", ");
}

/** @param {Check} check */
function kernelLine(check) {
  const { run, id, outcome, message } = check;
  const isClass = atomicClasses.includes(message);
  return html("div", { class: "line" },
    isClass && outcome === "observed" ? badge(message === "native" ? "observed" : "known-defect", message) : outcomeBadge(outcome),
    html("div", {}, link({ view: "check", run, id }, aspectOf(check) || (outcome === "pass" ? "no finding" : "not checked")),
      isClass ? outcome !== "observed" && `: ${message}` : message && html("pre", {}, message)));
}

/** @param {Check[]} checks */
function kernelSections(checks) {
  // A scan's check of a kernel's worst atomic repeats another, unless only it has fallen.
  const telling = checks.filter(({ family, call, outcome }) => family !== "scan" || call !== "all" || outcome !== "observed");
  const kernels = [...groupBy(telling.sort(worstFirst), (check) => `${check.kernel} on ${check.space}`).values()];
  /** @param {Check[]} own */
  const isClean = (own) => own.every(({ family, outcome }) => family === "race_check" && outcome === "pass");
  /** @param {Check[]} own */
  const card = (own) => html("article", { class: `card kernel ${["fail", "worse"].includes(own[0].outcome) ? "blocks" : ""}` },
    html("h3", {}, own[0].kernel, html("span", { class: "hint" }, ` on ${own[0].space}`)), own.map(kernelLine));
  /** @param {Check[]} own */
  const tick = ([{ run, id, kernel }]) => html("a", { class: "cell pass", href: addressOf({ view: "check", run, id }) }, `✓ ${kernel}`);
  const clean = kernels.filter(isClean).sort(([a], [b]) => naturalOrder(a.kernel, b.kernel));
  const others = kernels.filter((own) => !isClean(own));
  return [
    others.length > 0 && section(checks[0].family === "race_check" ? `Kernels that need a look (${withCommas(others.length)})` : "Kernels",
      familyMeaning(checks[0].family), paged(others, 30, card)),
    clean.length > 0 && section(`Kernels with no finding (${withCommas(clean.length)})`, "",
      withArrowKeys(html("div", {}, html("div", { class: "row badges" }, clean.map(tick))))),
  ];
}
