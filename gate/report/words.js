// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the page's terms mean, and how it writes numbers.

/** @type {(meanings: Record<string, string>) => (term: string) => string} */
const lookUp = (meanings) => (term) => (Object.hasOwn(meanings, term) ? meanings[term] : "");

const signOf = lookUp({
  fail: "✗", worse: "↓", waived: "w", lost: "∅", inconclusive: "?", "known-defect": "k", pass: "✓", unexposed: "u", observed: "o", skipped: "–",
});

const outcomeMeaning = lookUp({
  fail: "A wrong result, a race, a hang or a crash.",
  worse: "It fell to a loop or a lock since the baseline.",
  waived: "A finding that the application's own file waives.",
  lost: "It ran in the baseline, and is now missing or skipped.",
  inconclusive: "It came to no verdict, for the reason that its message gives.",
  "known-defect": "It failed in the way that a listed defect of Kokkos describes.",
  pass: "It held, and it was able to fail.",
  unexposed: "An ordering test held, but so did the same test without ordering: this hardware did not show the difference.",
  observed: "Kokkos promises nothing here. What happened is recorded and compared with the baseline, but not judged.",
  skipped: "It did not run, so it says nothing.",
});

const familyMeaning = lookUp({
  values: "On one thread, are the stored and the returned value right?",
  contention: "Is the call atomic when threads race?",
  tearing: "Does a reader of a wide cell see only whole values?",
  neighbours: "Does a call on 8 or 16 bits leave the rest of its word alone?",
  ordering: "Do memory orders, scopes and fences hold?",
  memory: "Does it hold in each kind of memory and each shape of launch?",
  patterns: "Do the idioms of applications give their exact answer?",
  containers: "Do the Views, maps and pools that are built on atomics hold?",
  call_sites: "Is a call still right where the compiler can see into it?",
  codegen: "Are the instructions right, and is the call native, a loop or a lock?",
  scan: "Is each atomic of a built program native, a loop or a lock?",
  kernel: "Does the application's kernel race, or write outside a View?",
  race_check: "Does the application's kernel have the atomics, barriers and fences that it needs?",
});

const callSiteMeaning = lookUp({
  constant: "The compiler knows the operand.",
  uniform: "All threads give one cell the same operand.",
  wait: "A loop waits for another thread's store.",
  handover: "Plain accesses stand around a release and an acquire.",
  aliased: "A plain store through a second pointer lies between two calls.",
  volatile: "The cell is volatile.",
  operand: "The operand has another type than the cell.",
  older_name: "A name that Kokkos 5 has dropped.",
  report: "What a weak compare-exchange reports.",
  loop: "A loop around a weak compare-exchange.",
  stack: "The cell is on the thread's own stack.",
  read_only: "A load from read-only memory.",
});

const strategyMeaning = lookUp({
  direct: "Kokkos::atomic_* on the shared cells.",
  view: "A View with the Atomic memory trait.",
  scatter_atomic: "A ScatterView that uses atomics.",
  scatter_duplicated: "A ScatterView with a copy for each thread.",
  parallel_reduce: "Kokkos::parallel_reduce, for one cell.",
  tuned: "atomicheck::reduce_by_key.",
  reproducible: "atomicheck::reduce_by_key with atomicheck::reproducible: exact sums, with the same bits on every run.",
  scatter: "atomicheck::Scatter.",
  scatter_reproducible: "atomicheck::ReproducibleScatter: the same bits on every run.",
  none: "The same kernel without its scatter, which is the limit.",
  native: "Hand-written CUDA or HIP atomics.",
  cub: "CUB's histogram or reduction.",
  atomic_ref: "std::atomic_ref.",
  omp_atomic: "OpenMP's atomic construct.",
  omp_reduction: "OpenMP's array reduction.",
});

const evidenceName = lookUp({
  twin_caught: "faults caught in the negative control",
  twin_instances: "instances of the negative control",
  best_calls_per_second: "calls a second, at best",
});

/** @param {number} number */
const withCommas = (number) => number.toLocaleString("en");
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number} number */
const threeDigits = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });
/** @param {string} term */
const spaced = (term) => term.replace(/[_-]/g, " ");

/** @param {number} rate */
function rateText(rate) {
  const prefixes = ["", "k", "M", "G", "T"];
  const power = Math.min(Math.max(Math.floor(Math.log10(rate / 0.9995) / 3), 0), prefixes.length - 1);
  return `${threeDigits(rate / 1000 ** power)}\u00a0${prefixes[power]}/s`;
}
