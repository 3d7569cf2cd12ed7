# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The lane's tables."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import scope
from mutants import Mutant
from scratch import Scratch
from tokens import spelled


@dataclass
class Verdict:
    mutant: Mutant
    is_reached: bool
    # The first test of each suite that failed.
    caught_by: dict[str, str | None]


def _print_table(counts: dict[str, Counter[str]], columns: list[str]) -> None:
    print(" " * 14 + "".join(f"{column:>16}" for column in columns))
    for part, row in [*counts.items(), ("all", sum(counts.values(), Counter[str]()))]:
        print(f"{part:14}" + "".join(f"{row[column]:16}" for column in columns))
    print(flush=True)


def print_coverage(scratch: Scratch, suite: str, reached: set[int], listing: Path) -> None:
    """A line is one on which a statement begins, and it ran if one of those did."""
    counts: dict[str, Counter[str]] = {part: Counter() for part in scope.PARTS}
    rest = []
    for header in scratch.headers:
        row = counts[scratch.part_of[header.name]]
        lines = defaultdict(list)
        for statement in header.statements:
            lines[header.line_of(statement.tokens[0])].append(statement)
        for line, statements in sorted(lines.items()):
            ran = any(scratch.probes.of_statement[id(each)] in reached for each in statements)
            place = f"{header.name}:{line}\t{spelled(statements[0].tokens)[:80]}"
            why = scope.why_it_cannot_run(statements[0].context, scratch.has_older_view)
            if why and not ran:
                row["cannot run"] += 1
                rest.append(f"cannot run: {why}\t{place}")
                continue
            row.update({"lines": 1, "lines run": ran})
            if not ran:
                rest.append(f"did not run\t{place}")
            for statement in statements:
                for probe in scratch.probes.of_conditions[id(statement)]:
                    missed = [way for way in (False, True) if probe + way not in reached]
                    row.update({"branches": 2, "branches taken": 2 - len(missed)})
                    rest += [f"never {str(way).lower()}\t{place}" for way in missed if ran]
    listing.write_text("".join(f"{row}\n" for row in sorted(rest, key=lambda row: row[:5])))
    print(f"What {suite} runs of Kokkos {scratch.version}. The rest is listed in {listing}.")
    _print_table(counts, ["lines", "lines run", "branches", "branches taken", "cannot run"])


def read_reasons(path: Path) -> dict[str, str]:
    """Why each mutant is harmless, by its id."""
    rows = path.read_text().splitlines() if path.exists() else []
    return dict(row.split("\t") for row in rows if not row.startswith("#"))


def print_mutants(
    scratch: Scratch, verdicts: list[Verdict], reasons: dict[str, str], listing: Path
) -> None:
    """A mutant counts as harmful unless it has a reason, and every suite lets it pass."""
    counts: dict[str, Counter[str]] = {part: Counter() for part in scope.PARTS}
    suites = list(verdicts[0].caught_by)
    rows = ["\t".join(["mutant", *suites, "harmless because", "changed to"])]
    for verdict in sorted(verdicts, key=lambda each: each.mutant.id):
        mutant = verdict.mutant
        reason = "" if any(verdict.caught_by.values()) else reasons.get(mutant.id, "")
        row = counts[scratch.part_of[mutant.header.name]]
        row.update({"mutants": 1, "harmless" if reason else "harmful": 1})
        row.update(suite for suite in suites if verdict.caught_by[suite])
        failures = [verdict.caught_by[suite] or "" for suite in suites]
        text = mutant.text or f"// {spelled(mutant.expression.tokens)}"
        rows.append("\t".join([mutant.id, *failures, reason, text]))
        if not reason and not failures[0]:
            print(f"{'missed' if verdict.is_reached else 'not reached'}: {mutant.id}")
    listing.write_text("".join(f"{row}\n" for row in rows))
    print(f"\nThe mutants that each suite catches. All are listed in {listing}.")
    _print_table(counts, ["mutants", "harmless", "harmful", *suites])
