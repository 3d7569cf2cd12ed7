// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The report, read in a real browser as a release manager would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { benchmarks, check, cpu, gpu, gpuBefore, litmus, markup, results, row } from "./files.mjs";
import { browser, cellOf, folder, reportOn, shell, watchBrowser } from "./session.mjs";

describe("the report", () => {
  let page;
  const openRun = async (name, options) => {
    await browser.open(page, options);
    await browser.follow(".run a", name);
  };

  before(() => {
    page = reportOn("all.html", {
      "cpu.json": cpu, "gpu.json": gpu, "old.json": gpuBefore, "cpu-bench.json": benchmarks(1e8, {}),
      "gpu-bench.json": benchmarks(5e7, { gpu: "H200" }), "old-bench.json": benchmarks(1e8, { gpu: "H200" }),
    }, "--baseline old.json --baseline old-bench.json -- cpu.json cpu-bench.json gpu-bench.json gpu.json");
  });
  watchBrowser();

  it("leads with the cause, and has all its checks behind it", async () => {
    await browser.open(page);
    assert.match(await browser.text("h1"), /BLOCKED: 1 cause of failure/);
    assert.match(await browser.text(".cause h3"), /^Kokkos::atomic_mul.* on integers/);
    await browser.follow(".cause a", "390 failed checks");
    while (await browser.run(() => !document.querySelector(".more").hidden)) await browser.click(".more");
    assert.equal((await browser.texts(".line")).length, 390);
  });

  it("has all runs on the first screen, those that block first", async () => {
    await browser.open(page);
    const runs = await browser.texts(".run");
    assert.deepEqual(runs.map((run) => /blocks node \(gpu/.test(run)), [true, true, false, false]);
    assert.ok(await browser.run(() => document.querySelector(".runs").getBoundingClientRect().bottom <= innerHeight));
  });

  it("is plain green only where nothing is held back", async () => {
    const waiver = "allow_uncompared_baseline = true\n[[waiver]]\nchecks = '.*'\nreason = 'r'\nexpires = 2999-01-01";
    const files = { "part.json": { ...cpu, partial: true, suite_checks: 4713 }, "policy.toml": waiver, "empty.json": results([]) };
    for (const [words, style, text] of [
      ["cpu.json", "release", /859 checks in 1 file.*no baseline.*1 skipped/],
      ["part.json", "blocked", /partial run \(1\)/],
      ["--allow-partial part.json", "reserved", /partial: 859 of 4,713 checks/],
      ["--policy policy.toml gpu.json", "reserved", /390 waived/],
      ["--policy policy.toml --baseline empty.json -- cpu.json", "reserved", /not compared with empty\.json/],
    ]) {
      await browser.open(reportOn("banner.html", files, words));
      assert.match(await browser.text(`header.${style}`), text);
    }
  });

  it("says what a known defect means, and leads to its checks", async () => {
    await browser.open(page);
    assert.match(await browser.text(".defect"), /hangs.*never returns.*Workaround Split.*fetch_add on all lock-based types, on cuda/);
    await browser.follow(".defect a", "1 check");
    assert.match(await browser.text(".line"), /^k known defect cuda\S+divergent/);
  });

  it("shows observed and lost checks in their cells, and the other families", async () => {
    await openRun("(gpu.json");
    assert.equal(await browser.text(`${cellOf("add of float")}.observed`), "✓o");
    assert.equal(await browser.text(`${cellOf("sub of float")}.lost`), "∅");
    assert.equal(await browser.text(`${cellOf("min of float")}.pass`), "✓");
    assert.match(await browser.text(".named"), /unordered map ✓ race\nconstant The compiler knows the operand. ✓ add/);
    await browser.follow(".named a", "race");
    assert.match(await browser.text(".totals"), /^1 check /);
  });

  it("searches and filters, with totals", async () => {
    await openRun("(gpu.json");
    await browser.follow(cellOf("add of float"));
    assert.equal(await browser.text(".totals"), "7 checks 6 pass 1 observed");
    await browser.click("input");
    await browser.type("Kokkos::atomic_add subnormal");
    assert.equal(await browser.text(".totals"), "1 check 1 observed");
    await browser.open(await browser.run(() => location.href));
    assert.equal(await browser.text(".totals"), "1 check 1 observed");
    for (const [words, totals] of [["Kokkos::complex<double>", "1 check 1 known defect"], ["cuda values fetch_sub uint16_t", "1 check 1 pass"]]) {
      await browser.open(page);
      await browser.follow("nav a", "Search");
      await browser.click("input");
      await browser.type(words);
      assert.equal(await browser.text(".totals"), totals);
    }
  });

  it("gives a finding an address and a command, and Back stays in the page", async () => {
    await browser.open(page);
    await browser.follow(".entry a", row("direct", 1024));
    const address = await browser.run(() => location.href);
    await browser.navigate(() => browser.run(() => history.back()));
    assert.equal(await browser.text(":focus"), row("direct", 1024));
    await browser.open(address);
    assert.match(await browser.text(), /slower: from 100 M\/s to 50.0 M\/s/);
    assert.equal(await browser.copy("main"), `atomicheck-bench --benchmark_filter='^${row("direct", 1024)}$'`);
  });

  it("comes back to a finding that was unfolded and far down", async () => {
    const lost = Array.from({ length: 40 }, (_, i) => check(`openmp/values/kokkos/add/type${i}`));
    await browser.open(reportOn("back.html", { "more.json": results([...cpu.checks, ...lost]) }, "--baseline more.json -- cpu.json"));
    await browser.click(".blocks .more");
    await browser.follow(".entry a", "type30");
    await browser.follow("dd a", "all checks");
    for (let steps = 0; steps < 2; ++steps) await browser.navigate(() => browser.run(() => history.back()));
    assert.match(await browser.text(":focus"), /type30$/);
    assert.ok(await browser.run(() => {
      const { top } = document.activeElement.getBoundingClientRect();
      return scrollY > 1000 && top > 0 && top < innerHeight;
    }));
  });

  it("scrolls a wide table by keys, and keeps that on the way back", async () => {
    const scrolled = () => browser.run(() => document.activeElement.closest(".scrolls").scrollLeft);
    const isInAWideTable = () => browser.run(() => {
      const box = document.activeElement.closest(".scrolls");
      return box?.scrollWidth > box?.clientWidth;
    });
    const tabToATable = async () => {
      for (let presses = 0; !(await isInAWideTable()); ++presses) {
        assert.ok(presses < 20);
        await browser.press("Tab");
      }
    };
    await openRun("gpu-bench.json", { width: 390 });
    await tabToATable();
    await browser.press("End");
    const left = await scrolled();
    assert.ok(left > 0);
    await browser.navigate(() => browser.press("Enter"));
    await browser.navigate(() => browser.run(() => history.back()));
    assert.equal(await scrolled(), left);

    await browser.open(`${page}#view=check&run=3&id=${litmus}`, { width: 390 });
    await tabToATable();
  });

  it("searches benchmarks, and gives a strategy one colour", async () => {
    await browser.open(`${page}#view=checks&words=tuned+1024+cuda`);
    assert.equal(await browser.text(".totals"), "2 benchmark rows");
    await browser.follow(".line a", row("tuned", 1024));
    assert.match(await browser.text(), /Median rate 1.19 T/);

    const fewer = benchmarks(1e8, { gpu: "other" });
    fewer.benchmarks = fewer.benchmarks.filter((one) => !one.run_name.endsWith("direct"));
    const both = reportOn("colours.html", { "fewer.json": fewer }, "cpu-bench.json fewer.json");
    const keys = [];
    for (const run of [0, 1]) {
      await browser.open(`${both}#view=run&run=${run}`);
      keys.push(await browser.run(() => [...document.querySelectorAll(".key span")].map((one) => one.textContent + getComputedStyle(one.querySelector("path")).color)));
    }
    assert.equal(keys[1].length, 3);
    assert.deepEqual(keys[0].filter((key) => !key.includes("direct")), keys[1]);
  });

  it("states the fastest strategy, and rates before and after, in plain numbers", async () => {
    await openRun("gpu-bench.json");
    const text = await browser.text();
    for (const part of [/Fastest: tuned/, /slower \(1\) row before after ratio .*direct 100 M\/s 50 M\/s 0.5×/,
      /Cliffs A cliff is .* 10× strategy/, /1,024 cells tuned ✗ 50 M\/s/, /1.19 T\/s/, /view A View with the Atomic/]) {
      assert.match(text, part);
    }
    assert.doesNotMatch(text, /2\^|\de\+?\d/);
    const lefts = await browser.run(() => [...document.querySelectorAll(".plot .marker")].map((one) => one.getBoundingClientRect().x).sort((a, b) => a - b));
    assert.equal(lefts.length, 8);
    assert.ok(lefts.slice(1).every((left, index) => left - lefts[index] >= 7), "no marker hides another");
  });

  it("explains its terms in place", async () => {
    await openRun("(gpu.json");
    assert.match(await browser.text(), /unexposed An ordering test held.*observed Kokkos promises nothing/);
    await browser.follow(cellOf("seq_cst across_teams of store_buffering"));
    await browser.follow(".line a", litmus);
    assert.match(await browser.text(), /Negative control.*is no fault.*\(weak\) 3 expected here/);
    assert.deepEqual(await browser.texts(".bar.forbidden"), []);
  });

  it("makes a grid one stop for Tab, with arrow keys within", async () => {
    await openRun("(gpu.json");
    const focused = () => browser.run(() => document.activeElement.title);
    for (let presses = 0; !(await focused()).startsWith("add of char"); ++presses) {
      assert.ok(presses < 10);
      await browser.press("Tab");
    }
    await browser.press("ArrowRight");
    await browser.press("ArrowDown");
    assert.match(await focused(), /^sub of signed_char/);
    await browser.press("Tab");
    assert.match(await focused(), /^race of unordered_map/);
    await browser.navigate(() => browser.press("Enter"));
    assert.match(await browser.text(".line"), /unordered_map/);
  });

  it("fits 390 pixels, keeps a grid's labels in sight, and follows a dark preference", async () => {
    const fits = () => browser.run(() => document.documentElement.scrollWidth <= innerWidth);
    await browser.open(page, { width: 390, scheme: "dark" });
    const [background, text] = await browser.run(() => ["backgroundColor", "color"].map((name) => getComputedStyle(document.documentElement)[name].match(/\d+/)[0]));
    assert.ok(background < 50 && text > 200);
    for (const [selector, name] of [[".run a", "gpu-bench.json"], ["nav a", "Search"], [".line a"], ["nav a", "Overview"], [".run a", "(gpu.json"]]) {
      await browser.follow(selector, name);
      assert.ok(await fits(), name);
    }
    assert.ok(await browser.run(() => {
      const box = document.querySelector(".grid").parentElement;
      box.scrollLeft = 1000;
      return box.scrollLeft > 0 && box.querySelector("tbody th").getBoundingClientRect().x >= 0;
    }));
  });

  it("keeps text from files as text, and loads nothing", async () => {
    const file = results([check(`openmp/values/kokkos/${markup}/int`, "fail", { message: markup }), check("openmp/values/kokkos/add/int", "known-defect", { defect: markup })],
      { program: "my dir/a; b", strict: true, defects: [{ id: markup, explanation: markup, link: "javascript:alert(1)" }] }, { host: markup });
    await browser.open(reportOn("text.html", { "text.json": file }, "text.json"));
    assert.match(await browser.copy(".cause"), /^'my dir\/a; b' --filter '\^[\w/.]+\$' --seed 1 --strict$/);
    for (const selector of [".run a", "nav a", ".cause a", ".line a"]) {
      await browser.follow(selector);
      assert.ok((await browser.text()).includes(markup));
      assert.deepEqual(await browser.texts('#planted, [src], [href]:not([href^="#"])'), []);
    }
  });

  it("gives a replay command that reproduces its failure", async () => {
    const checksIn = (name) => JSON.parse(readFileSync(join(folder, name), "utf8")).checks.map(({ id, outcome, message }) => ({ id, outcome, message }));
    assert.equal(shell("atomicheck-planted --filter '/values/narrow_div_is_unsigned/' --seed 7 --json first.json").status, 1);
    await browser.open(reportOn("planted.html", {}, "first.json"));
    assert.equal(shell(`${await browser.copy(".cause")} --json again.json`).status, 1);
    const again = checksIn("again.json");
    assert.deepEqual(again, checksIn("first.json").filter(({ id }) => id === again[0].id));
    assert.deepEqual(again.map(({ outcome }) => outcome), ["fail"]);
    assert.ok((await browser.text(".cause summary")).endsWith(again[0].id));
  });
});
