# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Runs atomicheck's checks and Kokkos's own tests: first to see what each reaches, then on mutants.

A mutant gets only the tests that reach its statement, the quickest first, until one fails.
"""

from __future__ import annotations

import hashlib
import os
import re
import resource
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from scratch import LaneError, say

# Thousands of checks reach some statements of desul. A limit can only lower the score.
MOST_CHECKS = 400
MOST_RACES = 30
# Of processor time, for each of Kokkos's tests. Some repeat one case for minutes.
MOST_SECONDS = 3
OUT_OF_TIME = -signal.SIGKILL
NO_VERDICT = 3
# Sleeping threads make a launch quick on a busy machine, but seldom meet in a short race.
SLEEPING_THREADS = {"OMP_WAIT_POLICY": "passive"}


@dataclass
class Test:
    name: str
    races: bool
    seconds: float
    reached: set[int]


def _run(command: list[str], settings: dict[str, str], cpu_seconds: int | None = None) -> int:
    def set_limits() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if cpu_seconds:
            resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    return subprocess.run(
        command,
        env={**os.environ, **settings},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=set_limits,
    ).returncode


class Checks:
    def __init__(self, build: Path) -> None:
        self.program = str(build / "bin/atomicheck-mutants")
        self.folder = build / "unit_test/mutation"
        self.tests: list[Test] = []

    def _run(self, names: list[str], settings: dict[str, str]) -> list[list[str]]:
        """Returns the rows of main.cpp."""
        wanted, rows = self.folder / "wanted.txt", self.folder / "rows.tsv"
        wanted.write_text("".join(f"{name}\n" for name in names))
        rows.write_text("")
        files = {"MUTATION_CHECKS": str(wanted), "MUTATION_ROWS": str(rows)}
        code = _run([self.program], {**settings, **files})
        if code == NO_VERDICT:
            # As when a mutant keeps Kokkos from starting. Such a run releases nothing.
            return [["the run", "fail", "no verdict", "0", ""]]
        if code not in (0, 1):
            raise LaneError(f"{self.program} ended with {code}, given {settings} and {wanted}")
        return [row.split("\t") for row in rows.read_text().splitlines()]

    def measure_reach(self) -> None:
        for races, settings in ((False, SLEEPING_THREADS), (True, {})):
            probes = {"MUTATION_PROBES": str(self.folder / "probes")}
            rows = self._run(["races" if races else "others"], {**settings, **probes})
            for name, outcome, symptom, seconds, reached in rows:
                if outcome == "fail":
                    raise LaneError(f"{name} fails without a mutant: {symptom}")
                self.tests.append(Test(name, races, float(seconds), set(map(int, reached.split()))))
            if count := sum(row[1] == "inconclusive" for row in rows):
                say(f"{count} races were inconclusive, so the figures may be too low")

    def first_failure(self, number: int, probe: int) -> str | None:
        for races, most, settings in (
            (False, MOST_CHECKS, SLEEPING_THREADS),
            (True, MOST_RACES, {}),
        ):
            tests = [test for test in self.tests if test.races == races and probe in test.reached]
            tests.sort(key=lambda test: hashlib.sha256(test.name.encode()).digest())
            names = [test.name for test in sorted(tests[:most], key=lambda test: test.seconds)]
            if names and (found := _failure(self._run(names, {**settings, "MUTANT": str(number)}))):
                return found
        return None

    def first_failure_of_instructions(self) -> str | None:
        return _failure(self._run(["codegen"], {"MUTATION_CODEGEN": "1"}))


def _failure(rows: list[list[str]]) -> str | None:
    return next((f"{row[0]} ({row[2]})" for row in rows if row[1] == "fail"), None)


class KokkosTests:
    def __init__(self, build: Path) -> None:
        self.program = str(build / "bin/kokkos-tests")
        self.probes = build / "unit_test/mutation/probes"
        self.tests: list[Test] = []
        self.too_long: set[str] = set()

    def _run(self, name: str, settings: dict[str, str], cpu_seconds: int) -> int:
        flags = [f"--gtest_filter={name}", "--gtest_break_on_failure"]
        return _run([self.program, *flags], {**SLEEPING_THREADS, **settings}, cpu_seconds)

    def measure_reach(self) -> None:
        listing = subprocess.check_output(
            [self.program, "--gtest_list_tests"], stderr=subprocess.DEVNULL, text=True
        )
        for suite, tests in re.findall(r"^(\S+\.).*\n((?:  .*\n)+)", listing, re.M):
            for name in (suite + line.split()[0] for line in tests.splitlines()):
                self.probes.unlink(missing_ok=True)
                before = _children_seconds()
                code = self._run(name, {"MUTATION_PROBES": str(self.probes)}, MOST_SECONDS)
                if code == OUT_OF_TIME:
                    say(f"Kokkos's {name} is stopped after {MOST_SECONDS} s")
                    self.too_long.add(name)
                elif code != 0:
                    say(f"Kokkos's {name} fails without a mutant, and is left out")
                    continue
                reached = {probe for probe, byte in enumerate(self.probes.read_bytes()) if byte}
                self.tests.append(Test(name, False, _children_seconds() - before, reached))
        self.tests.sort(key=lambda test: test.seconds)

    def first_failure(self, number: int, probe: int) -> str | None:
        for test in (test for test in self.tests if probe in test.reached):
            is_long = test.name in self.too_long
            limit = MOST_SECONDS if is_long else int(3 * test.seconds) + 2
            code = self._run(test.name, {"MUTANT": str(number)}, limit)
            if code != 0 and not (is_long and code == OUT_OF_TIME):
                return test.name
        return None


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
