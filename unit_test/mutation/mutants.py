# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A mutant changes one operator or constant, negates one condition, or deletes one statement."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from statements import Expression, Statement, Use, statements_of
from tokens import Token, spelled, token_lists

BINARY = {
    **{"+": "-", "-": "+", "*": "/", "/": "*", "%": "/", "<<": ">>", ">>": "<<"},
    **{"&": "|", "|": "&", "^": "|", "&&": "||", "||": "&&"},
    **{"==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">"},
    **{"+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=", "|=": "&=", "&=": "|="},
}
OTHERS = {"++": "--", "--": "++", "!": "", "~": "", "true": "false", "false": "true"}


@dataclass
class Header:
    name: str
    source: str
    statements: list[Statement]

    def line_of(self, token: Token) -> int:
        return self.source.count("\n", 0, token.start) + 1


@dataclass
class Mutant:
    header: Header
    statement: Statement
    expression: Expression
    token: Token
    change: str
    # What stands in place of the whole expression.
    text: str

    @property
    def id(self) -> str:
        column = self.token.start - self.header.source.rfind("\n", 0, self.token.start)
        return f"{self.header.name}:{self.header.line_of(self.token)}:{column}: {self.change}"

    def applied(self) -> str:
        """The header with this change alone, and no switch."""
        source, tokens = self.header.source, self.expression.tokens
        if self.change == "delete":
            return f"{source[: tokens[0].start]};{source[tokens[-1].end :]}"
        return source[: tokens[0].start] + self.text + source[tokens[-1].end :]


def read_header(name: str, source: str, active_regions: set[int]) -> Header:
    lists = token_lists(source, active_regions.__contains__)
    return Header(name, source, [each for tokens in lists for each in statements_of(tokens)])


def mutants_of(header: Header, statement: Statement) -> Iterator[Mutant]:
    for expression in statement.expressions:
        tokens = expression.tokens
        changes = [
            (token, f"{token.text} to {new or 'nothing'}", spelled(tokens, token, new))
            for token in expression.own_tokens
            if (new := _replacement(token, tokens)) is not None
        ]
        if expression.use is Use.CONDITION and not changes:
            changes.append((tokens[0], "negate", f"!({spelled(tokens)})"))
        returns_value = tokens[0].text == "return" and len(tokens) > 2
        if expression.use is Use.STATEMENT and not returns_value:
            changes.append((tokens[0], "delete", ""))
        for change in changes:
            yield Mutant(header, statement, expression, *change)


def _replacement(token: Token, around: list[Token]) -> str | None:
    if token.in_template:
        return None
    if number := re.fullmatch(r"(0x[\da-f]+|\d+)([ul]*)", token.text, re.I):
        return f"{int(number[1], 16 if 'x' in number[1] else 10) + 1}{number[2]}"
    if token.has_spaces and token.text in BINARY:
        joins_text = any(other.text[0] == '"' for other in around) and token.text in ("+", "<<")
        return None if joins_text else BINARY[token.text]
    return OTHERS.get(token.text)


def shuffled(mutants: list[Mutant], seed: int) -> list[Mutant]:
    """In an order that is the same for every version of Python."""
    return sorted(mutants, key=lambda each: hashlib.sha256(f"{seed} {each.id}".encode()).digest())
