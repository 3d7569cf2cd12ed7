# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes probes, and mutants behind a switch, into a header. Its lines keep their numbers.

One build then serves all mutants (Untch, Offutt and Harrold's mutant schemata).
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from mutants import Header, Mutant
from statements import Expression, Statement, Use
from tokens import CLOSERS, Token

# Keeps the two sides of a switch of one type.
CASTS = {Use.CONDITION: "bool", Use.VALUE: "", Use.DISCARDED: "(void)"}
BEFORE_CONDITION = (",", "=", "+=", "-=", "?", ":", "return")


@dataclass
class Probes:
    """A statement has one probe. A condition has two in a row, for false and for true."""

    count: int = 0
    of_statement: dict[int, int] = field(default_factory=dict)
    of_conditions: dict[int, list[int]] = field(default_factory=dict)

    def add_statement(self, statement: Statement) -> int:
        self.of_statement[id(statement)] = self.count
        self.of_conditions[id(statement)] = []
        self.count += 1
        return self.count - 1

    def add_condition(self, statement: Statement) -> int:
        self.of_conditions[id(statement)].append(self.count)
        self.count += 2
        return self.count - 2


def instrumented(header: Header, mutants: dict[int, Mutant], probes: Probes) -> str:
    """`mutants` are by the number that switches each on."""
    # Where two meet, one that closes comes first, and the wider of two encloses the other.
    insertions: list[tuple[int, int, int, str]] = []

    def enclose(tokens: list[Token], before: str, after: str) -> None:
        start, end = tokens[0].start, tokens[-1].end
        insertions.append((start, start - end, len(insertions), before))
        insertions.append((end, -len(header.source) - start, -len(insertions), after))

    for statement in header.statements:
        reach = f"::mutation::reach({probes.add_statement(statement)}); "
        if statement.probe_at is None:
            enclose(statement.tokens, "{ " + reach, " }")
        else:
            insertions.append((statement.probe_at, -len(header.source), 0, reach))
        for expression in statement.expressions:
            conditions = [expression.tokens] if expression.use is Use.CONDITION else []
            for tokens in conditions + _choices_in(expression):
                enclose(
                    tokens, f"::mutation::branch({probes.add_condition(statement)}, bool(", "))"
                )
            for number, mutant in mutants.items():
                if mutant.expression is expression:
                    enclose(expression.tokens, *_switch(number, mutant))
    pieces, done = [], 0
    for place, _, _, text in sorted(insertions):
        pieces += [header.source[done:place], text]
        done = place
    return "".join(pieces) + header.source[done:]


def _switch(number: int, mutant: Mutant) -> tuple[str, str]:
    is_on = f"::mutation::is_on({number})"
    if mutant.expression.use is Use.STATEMENT:
        return f"if ({is_on}) {{ {mutant.text} }} /*{number}*/ else ", ""
    cast = CASTS[mutant.expression.use]
    return f"({is_on} ? {cast}({mutant.text}) /*{number}*/ : {cast}(", "))"


def _choices_in(expression: Expression) -> list[list[Token]]:
    """The conditions of its operators `?:`."""
    tokens = expression.own_tokens
    conditions = []
    for end, token in enumerate(tokens):
        if token.text != "?" or token.in_template:
            continue
        begin, depth = end, 0
        while begin > 0:
            before = tokens[begin - 1]
            depth += (before.text in CLOSERS.values()) - (before.text in CLOSERS)
            if depth < 0 or (
                depth == 0 and before.text in BEFORE_CONDITION and not before.in_template
            ):
                break
            begin -= 1
        conditions.append(tokens[begin:end])
    return conditions


def mutants_at(line: str, column: int) -> set[int]:
    """Those that a compiler's error at this place of an instrumented line may be due to."""
    switches = list(re.finditer(r"is_on\((\d+)\).*?/\*\1\*/", line))
    inside = [each for each in switches if each.start() < column <= each.end()]
    return {int(each[1]) for each in inside or switches}
