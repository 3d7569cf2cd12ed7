// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the report's tests share: a folder, the gate, and a browser whose page must throw nothing.
// Each takes the path of atomicheck-gate, beside which the other programs are.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { Browser, chromium } from "./browser.mjs";

if (spawnSync(chromium, ["--version"]).error) process.exit(77);
const gate = process.argv[2];
export const programs = dirname(gate);
export const folder = mkdtempSync(join(tmpdir(), "atomicheck-report-"));
export const browser = await Browser.start(join(folder, "profile"));

export const shell = (command) => spawnSync("sh", ["-c", command], {
  cwd: folder, encoding: "utf8", env: { ...process.env, PATH: `${programs}:${process.env.PATH}` },
});

/** Writes the files, and returns the address of the gate's report on them. */
export function reportOn(name, files, words) {
  for (const [path, content] of Object.entries(files)) writeFileSync(join(folder, path), typeof content === "string" ? content : JSON.stringify(content));
  const { status, stderr } = spawnSync(gate, ["--html", name, ...words.split(" ")], { cwd: folder, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, stderr);
  return pathToFileURL(join(folder, name)).href;
}

export const cellOf = (title) => `.grid a[title^="${title}:"]`;

/** Call it within the one `describe` of a file. */
export function watchBrowser() {
  afterEach(() => assert.deepEqual(browser.errors.splice(0), []));
  after(async () => {
    await browser.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
}
