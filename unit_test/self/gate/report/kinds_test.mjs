// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The page of every kind of file: the stored ones, and what today's programs write.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { browser, folder, programs, reportOn, shell, watchBrowser } from "./session.mjs";

const names = ["../files", "../../stored/0.2.0"].flatMap((path) => {
  const from = fileURLToPath(new URL(path, import.meta.url));
  const own = readdirSync(from).filter((name) => name.endsWith(".json"));
  for (const name of own) copyFileSync(join(from, name), join(folder, name));
  return own;
});

/** Draws the views that the page leads to, with all unfolded, and returns what is amiss in them. */
async function faultsOf(page) {
  await browser.open(page, { width: 390 });
  return browser.run(async () => {
    const faults = [];
    const addresses = new Set(["#view=overview"]);
    const drawn = {};
    for (const address of addresses) {
      const view = address.split("&")[0];
      if ((drawn[view] = (drawn[view] ?? 0) + 1) > 15) continue;
      await new Promise((done) => {
        addEventListener("hashchange", done, { once: true });
        location.hash = address;
      });
      for (const details of document.querySelectorAll("details:not([open])")) {
        await new Promise((done) => {
          details.addEventListener("toggle", done, { once: true });
          details.open = true;
        });
      }
      // A build's flags may rightly say "undefined".
      const text = document.body.innerText.replace(/-fsanitize=\S+/g, "");
      if (/Not in this report|undefined|\bNaN\b(?! never| out)|\[object|Kokkos {2}/.test(text)) faults.push(`${address}: ${text}`);
      if (document.documentElement.scrollWidth > innerWidth) faults.push(`${address} is too wide`);
      for (const link of document.querySelectorAll('main a[href^="#"]')) addresses.add(link.getAttribute("href"));
    }
    return drawn["#view=check"] || drawn["#view=row"] ? faults : ["it leads to no check or row"];
  });
}

describe("the page", () => {
  watchBrowser();

  for (const name of names) it(`of ${name} is sound`, async () => assert.deepEqual(await faultsOf(reportOn("kind.html", {}, name)), []));
  it("of all kinds together is sound", async () => assert.deepEqual(await faultsOf(reportOn("kind.html", {}, names.join(" "))), []));

  it("of a race check shows kernels and findings, and no grid", async () => {
    const page = reportOn("races.html", {}, "race_check.json");
    await browser.open(page);
    assert.match(await browser.text(".cause"), /^A race on f is in ForceLJ::compute.* fix: use Kokkos::atomic_add.*\nA team barrier is missing/);
    await browser.follow(".run a");
    assert.match(await browser.text(".kernel"),
      /^ForceLJ::compute on openmp ✗ fail race f\(1412.*\nSnap::fill .*\nSort::bins .* not checked it was launched.*\nNeighbor::build .*w waived race any of/);
    assert.deepEqual(await browser.texts(".cell"), ["✓ Integrate::final", "✓ Integrate::initial", "✓ 力"]);
    assert.deepEqual(await browser.texts("table"), []);
  });

  it("has no replay command where only the application can run a check", async () => {
    for (const name of ["race_check.json", "user_kernel.json", "user_type.json"]) {
      await browser.open(reportOn("own.html", {}, name));
      assert.deepEqual(await browser.texts(".command"), []);
      await browser.follow("nav a", "Search");
      await browser.follow(".line a");
      assert.deepEqual(await browser.texts(".command"), []);
    }
  });

  for (const [program, words, again] of [
    ["atomicheck", "--filter /values/kokkos/add/int$", "--list"],
    ["atomicheck-bench", "--quick --type float --cells 77 --items 1000 --keys local --filter strategy:direct", "--list"],
    ["atomicheck-scan", join(programs, "atomicheck-scan-sample"), ""],
  ]) {
    it(`of a new file of ${program} is sound, and its command runs`, { skip: !existsSync(join(programs, program)) }, async () => {
      const name = `${program}.json`;
      shell(`${program} ${words} --json ${name}`);
      const page = reportOn("new.html", {}, name);
      assert.deepEqual(await faultsOf(page), []);
      await browser.open(`${page}#view=checks`);
      await browser.follow(".line a");
      const command = await browser.text(".command code");
      if (again) assert.equal(shell(`${command} ${again}`).stdout.trim(), await browser.text("h2"));
      else assert.equal(command, `${program} ${words}`);
    });
  }
});
