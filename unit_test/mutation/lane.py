# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Measures what the suite runs of Kokkos's headers, and how many of their mutants it catches."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from pathlib import Path

import scope
from mutants import Mutant, mutants_of, shuffled
from report import Verdict, print_coverage, print_mutants, read_reasons
from scratch import LaneError, Scratch, say
from suites import Checks, KokkosTests


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise ValueError from error


def earlier_sample(text: str) -> tuple[int, int]:
    seed, size = text.split(":")
    return int(seed), count(size)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run lane mutation", description=__doc__)
    for internal in ("build", "headers", "compiler"):
        parser.add_argument(f"--{internal}", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--mutants", type=count, default=200, help="0 for coverage alone")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--without",
        type=earlier_sample,
        action="append",
        default=[],
        metavar="SEED:MUTANTS",
        help="leave out an earlier sample, such as one that checks were written for",
    )
    parser.add_argument("--only", type=pattern, default="", help="keep the ids that match this")
    parser.add_argument("--kokkos-tests", type=Path, metavar="SOURCE", help="run its tests too")
    arguments = parser.parse_args()
    if arguments.kokkos_tests and not (arguments.kokkos_tests / "core/unit_test").is_dir():
        parser.error(f"{arguments.kokkos_tests} is not a source tree of Kokkos with its tests")
    return arguments


def with_spares(size: int) -> int:
    """Some mutants do not compile."""
    return size + size // 20 + (5 if size else 0)


def draw(scratch: Scratch, arguments: argparse.Namespace) -> list[Mutant]:
    mutants = [
        mutant
        for header in scratch.headers
        for statement in header.statements
        if not scope.why_it_cannot_run(statement.context, scratch.has_older_view)
        for mutant in mutants_of(header, statement)
    ]
    say(f"the headers have {len(mutants)} mutants")
    for seed, size in arguments.without:
        mutants = shuffled(mutants, seed)[with_spares(size) :]
    sample = shuffled(mutants, arguments.seed)[: with_spares(arguments.mutants)]
    return [mutant for mutant in sample if arguments.only.search(mutant.id)]


def run_lane(arguments: argparse.Namespace) -> None:
    build = Path(arguments.build)
    scratch = Scratch(Path(arguments.headers), build, arguments.compiler)
    checks = Checks(build)
    suites: dict[str, Checks | KokkosTests] = {"atomicheck": checks}
    # Most mutants that do not compile show in the first, which saves building the others twice.
    targets = ["atomicheck-mutants_container_kernels", "atomicheck-mutants"]
    source = ""
    if arguments.kokkos_tests:
        source = arguments.kokkos_tests.resolve()
        suites["Kokkos's tests"] = KokkosTests(build)
        targets.append("kokkos-tests")
    configure = ["cmake", f"-DATOMICHECK_KOKKOS_TESTS={source}", str(build)]
    if subprocess.run(configure, stdout=subprocess.DEVNULL).returncode != 0:
        raise LaneError(f"could not configure {build}")

    built = scratch.build_schema(dict(enumerate(draw(scratch, arguments), 1)), targets)
    reached = {}
    for (name, suite), listing in zip(suites.items(), ("not_run.tsv", "not_run_by_kokkos.tsv")):
        suite.measure_reach()
        reached[name] = set[int]().union(*(test.reached for test in suite.tests))
        print_coverage(scratch, name, reached[name], build / listing)

    verdicts: list[Verdict] = []
    for number, mutant in built.items():
        if len(verdicts) == arguments.mutants:
            break
        probe = scratch.probes.of_statement[id(mutant.statement)]
        caught_by = {name: suite.first_failure(number, probe) for name, suite in suites.items()}
        if not caught_by["atomicheck"] and scratch.part_of[mutant.header.name] == "atomics":
            if not scratch.build_instructions(mutant):
                say(f"does not compile: {mutant.id}")
                continue
            caught_by["atomicheck"] = checks.first_failure_of_instructions()
        verdicts.append(Verdict(mutant, probe in reached["atomicheck"], caught_by))
        outcomes = "; ".join(failure or "passes" for failure in caught_by.values())
        say(f"{len(verdicts)} of {min(len(built), arguments.mutants)}: {mutant.id}: {outcomes}")
    if verdicts:
        reasons = read_reasons(Path(__file__).with_name(f"harmless-{scratch.version}.tsv"))
        print_mutants(scratch, verdicts, reasons, build / "mutants.tsv")


if __name__ == "__main__":
    try:
        run_lane(parse_arguments())
    except LaneError as error:
        say(str(error))
        sys.exit(2)
