// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The report says no more than the results show, and says of which run.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { check, results } from "./files.mjs";
import { browser, cellOf, reportOn, watchBrowser } from "./session.mjs";

const values = (call, ...rest) => check(`openmp/values/kokkos/${call}`, ...rest);
const compiled = (call, kind) => check(`openmp/codegen/kokkos/${call}/x86_64`, "observed", { message: kind });
const defective = (id, defect) => check(id, "known-defect", { defect, symptom: "crash" });
const inLane = (lane, checks) => results(checks, {}, { lane });

describe("what the report claims", () => {
  watchBrowser();

  it("gives a tick only to a call with which nothing is wrong", async () => {
    const sound = ["add/int", "sub/int", "inc/int", "store/int", "min/int", "max/int", "add/long", "add/double4", "add/double9", "compare_exchange/float3"].map((call) => values(call));
    const now = results([...sound, compiled("min/int", "cas-loop"), compiled("add/double9", "lock"), compiled("add/float3", "lock"),
      defective("openmp/call_sites/view/add_assign/int/double_operand", "ours"), check("openmp/call_sites/kokkos/fetch_sub/int/constant", "fail"),
      check("openmp/call_sites/kokkos/increment/int/older_name", "fail"), check("openmp/call_sites/kokkos/assign/int/older_name", "inconclusive"),
      defective("openmp/patterns/libraries/fetch_add/double4", "lock-table-per-library")]);
    const page = reportOn("ticks.html", { "now.json": now, "old.json": results([compiled("min/int", "native")]) }, "--baseline old.json -- now.json");
    await browser.open(`${page}#view=run&run=0`);
    for (const [title, sign] of Object.entries({
      "add of int": "k", "sub of int": "✗", "inc of int": "✗", "store of int": "?", "min of int": "↓", "add of double4": "k",
      "add of double9": "(k)", "compare_exchange of float3": "(k)", "max of int": "✓", "add of long": "✓",
    })) assert.equal(await browser.text(cellOf(title)), sign, title);
    await browser.follow(cellOf("sub of int"));
    assert.equal(await browser.text(".totals"), "2 checks 1 fail 1 pass");

    const instructions = results([{ ...compiled("max/int", "a plain store"), outcome: "fail" }], { program: "atomicheck-codegen", suite: "codegen" });
    await browser.open(`${reportOn("beside.html", { "codegen.json": instructions }, "now.json codegen.json")}#view=run&run=0`);
    await browser.follow(`${cellOf("max of int")}.fail`);
    assert.equal(await browser.text(".totals"), "2 checks 1 fail 1 pass");

    await browser.open(reportOn("excused.html", { "known.json": results([values("add/int"), defective("openmp/values/kokkos/min/int", "ours")]) }, "known.json"));
    assert.equal(await browser.text(".run > .badge"), "excused");
  });

  it("finds whole words first", async () => {
    const file = results(["add/long_double", "load/padded/double", "add/double", "fetch_add/double", "add/unsigned_long"].map((call) => values(call)));
    const page = reportOn("words.html", { "words.json": file }, "words.json");
    for (const [words, calls] of [["add+double", ["add/double", "fetch_add/double"]], ["long+double", ["add/long_double"]],
      ["add+long+unsigned+int", ["add/unsigned_long"]], ["padd", ["load/padded/double"]]]) {
      await browser.open(`${page}#view=checks&words=${words}`);
      assert.deepEqual(await browser.texts(".line .id"), calls.map((call) => values(call).id));
    }
    await browser.open(`${page}#view=checks&words=add+double`);
    assert.match(await browser.text("summary"), /^2 more/);
  });

  it("gives an inconclusive check its own reason", async () => {
    const id = "openmp/codegen/kokkos/add/int/x86_64";
    const page = reportOn("reason.html", { "reason.json": results([check(id, "inconclusive", { message: "the rules cannot follow jmp" })]) }, "reason.json");
    for (const view of ["", `#view=check&run=0&id=${id}`, "#view=checks"]) {
      await browser.open(page + view);
      assert.match(await browser.text(), /the rules cannot follow jmp/);
      assert.doesNotMatch(await browser.text(), /seldom|idle/);
    }
  });

  it("says in which run a check blocks, and in which a defect is gone", async () => {
    const [add, min, max] = ["add/int", "min/int", "max/int"].map((call) => values(call));
    const page = reportOn("runs.html", {
      "a.json": inLane("a", [add, min, max]), "old.json": inLane("a", [add, defective(max.id, "ours")]),
      "b.json": inLane("b", [{ ...add, outcome: "inconclusive" }, { ...min, outcome: "fail" }, defective(max.id, "ours")]),
    }, "--baseline old.json -- a.json b.json");
    for (const [{ id }, kind] of [[add, "inconclusive"], [min, "failure"]]) {
      await browser.open(`${page}#view=check&run=0&id=${id}`);
      assert.equal(await browser.text(".remark b"), `Not in this run, but blocking in node (b.json): ${kind}`);
      assert.deepEqual(await browser.texts("main .blocks"), []);
    }
    await browser.open(`${page}#view=check&run=1&id=${add.id}`);
    assert.equal(await browser.text(".remark.blocks b"), "Blocks: inconclusive");
    await browser.open(page);
    assert.match(await browser.text(".defect"), /Shows in 1 check of node \(b.json\) Gone in node \(a.json\)/);
    assert.match(await browser.text(), /it is gone in node \(a.json\), and still shows in node \(b.json\)/);
  });

  it("shows a run's filter, and totals that add up", async () => {
    const all = ["add/int", "add/long", "add/half", "min/int"].map((call) => values(call));
    const part = results([all[0], { ...all[1], outcome: "skipped" }, { ...all[2], outcome: "skipped" }], { partial: true, filter: "add/<b>", suite_checks: 9 });
    await browser.open(reportOn("filter.html", { "part.json": part, "old.json": results([all[0], all[1], all[3]]) }, "--baseline old.json -- part.json"));
    assert.match(await browser.text("header"), /3 checks in 1 file; filtered by add\/<b>;/);
    assert.match(await browser.text(".run"), /filtered by add\/<b> 3 of 9 checks, and 1 that only the baseline has: 2 lost 1 pass 1 skipped$/);
    await browser.follow("nav a", "Search");
    assert.equal(await browser.text(".totals"), "4 checks 2 lost 1 pass 1 skipped");
  });
});
