# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Finds the statements of a header's functions, and the expressions in them that can change.

A compiler sees only the templates that a program instantiates, so its coverage leaves out the very
functions that no check calls. This reads the text, and so also finds those, and those in macros.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from tokens import Token, closer_of, spelled, split, top_level

NO_CODE = re.compile(
    r"(using|typedef|static_assert|enum|struct|constexpr|static)\b|\(void\) ?\w+;"
    r"|(KOKKOS|DESUL)_\w+\("
)
HOST_MACROS = ("KOKKOS_IF_ON_HOST", "DESUL_IF_ON_HOST")
DEVICE_MACROS = ("KOKKOS_IF_ON_DEVICE", "DESUL_IF_ON_DEVICE")


class Use(Enum):
    STATEMENT = auto()
    CONDITION = auto()
    VALUE = auto()
    DISCARDED = auto()


@dataclass
class Expression:
    tokens: list[Token]
    use: Use
    # Without those of the bodies of lambdas, which are statements of their own.
    own_tokens: list[Token]


@dataclass
class Statement:
    tokens: list[Token]
    # The class, the head of the function and the conditions around it: "A::f(int i) if (i > 0)".
    context: str
    # A declaration must stay in its scope, and a constructor's initializers precede its body.
    probe_at: int | None = None
    expressions: list[Expression] = field(default_factory=list)


def statements_of(tokens: list[Token]) -> list[Statement]:
    parser = _Parser()
    parser.scope(tokens, "")
    return parser.found


class _Parser:
    def __init__(self) -> None:
        self.found: list[Statement] = []

    def scope(self, tokens: list[Token], context: str) -> None:
        begin = 0
        for place in top_level(tokens, 0, len(tokens)):
            if tokens[place].text == ";":
                begin = place + 1
            if tokens[place].text != "{":
                continue
            head, closer = tokens[begin:place], closer_of(tokens, place)
            if head and head[-1].text in (")", "const", "noexcept"):
                self.function(head, tokens[place : closer + 1], context)
            else:
                outside = " ".join(token.text for token in head if not token.in_template)
                name = re.search(r"\b(?:class|struct) (?:alignas \( \w+ \) )?(\w+)", outside)
                self.scope(tokens[place + 1 : closer], f"{name[1]}::" if name else context)
            begin = closer + 1

    def function(self, head: list[Token], body: list[Token], context: str) -> None:
        *before, last = split(head, ":")
        # Other colons are those of labels, such as `public:`.
        has_initializers = bool(before) and before[-1][-1].text in (")", "noexcept")
        context += spelled(before[-1] if has_initializers else last)
        if has_initializers:
            statement = Statement(last, context, body[0].end)
            self.found.append(statement)
            for initializer in split(last, ","):
                self.arguments(statement, initializer)
        self.block(body[1:-1], context)

    def block(self, tokens: list[Token], context: str) -> None:
        place = 0
        while place < len(tokens):
            place = self.statement(tokens, place, context)

    def statement(self, tokens: list[Token], begin: int, context: str) -> int:
        """Returns the place after it."""
        first = tokens[begin].text
        if first == ";":
            return begin + 1
        if first == "{":
            closer = closer_of(tokens, begin)
            self.block(tokens[begin + 1 : closer], context)
            return closer + 1
        if first in HOST_MACROS + DEVICE_MACROS:
            closer = closer_of(tokens, begin + 1)
            parentheses = 2 if tokens[begin + 2].text == "(" else 1
            if first in HOST_MACROS:
                self.block(tokens[begin + 1 + parentheses : closer + 1 - parentheses], context)
            return closer + 1
        if first in ("if", "while", "for", "do"):
            return self.control(tokens, begin, context)
        ends = (at for at in top_level(tokens, begin, len(tokens)) if tokens[at].text == ";")
        end = next(ends, len(tokens) - 1) + 1
        own = tokens[begin:end]
        if NO_CODE.match(spelled(own)):
            return end
        statement = Statement(own, context)
        self.found.append(statement)
        if _is_declaration(own):
            statement.probe_at = own[0].start
            self.declarators(statement, own[:-1])
        else:
            self.expression(statement, own, Use.STATEMENT)
        return end

    def control(self, tokens: list[Token], begin: int, context: str) -> int:
        keyword = tokens[begin].text
        is_constexpr = tokens[begin + 1].text == "constexpr"
        statement = Statement([], context)
        if not is_constexpr:
            self.found.append(statement)
        opener = begin + (2 if is_constexpr else 1)
        if keyword == "do":
            opener = self.statement(tokens, begin + 1, context) + 1
        closer = closer_of(tokens, opener)
        inside = tokens[opener + 1 : closer]
        if keyword == "for":
            self.loop_head(statement, split(inside, ";"))
        elif not is_constexpr and spelled(inside) not in ("1", "true"):
            self.expression(statement, inside, Use.CONDITION)
        end = closer + 2
        if keyword != "do":
            end = self.statement(tokens, closer + 1, f"{context} {keyword} ({spelled(inside)})")
        if keyword == "if" and end < len(tokens) and tokens[end].text == "else":
            end = self.statement(tokens, end + 1, f"{context} unless ({spelled(inside)})")
        statement.tokens = tokens[begin:end]
        return end

    def loop_head(self, statement: Statement, parts: list[list[Token]]) -> None:
        if len(parts) == 3:
            self.declarators(statement, parts[0])
            self.expression(statement, parts[1], Use.CONDITION)
            self.expression(statement, parts[2], Use.DISCARDED)

    def declarators(self, statement: Statement, tokens: list[Token]) -> None:
        for declarator in split(tokens, ","):
            _, *value = split(declarator, "=")
            if len(value) == 1 and value[0][0].text != "{":
                self.expression(statement, value[0], Use.VALUE)
            else:
                self.arguments(statement, declarator)

    def arguments(self, statement: Statement, tokens: list[Token]) -> None:
        """Of the brackets that the tokens end in."""
        if tokens and tokens[-1].text in (")", "}"):
            *_, opener = top_level(tokens, 0, len(tokens))
            for argument in split(tokens[opener + 1 : -1], ","):
                self.expression(statement, argument, Use.VALUE)

    def expression(self, statement: Statement, tokens: list[Token], use: Use) -> None:
        own = []
        place = 0
        while place < len(tokens):
            if place > 0 and tokens[place].text == "{" and tokens[place - 1].text in (")", "]"):
                place = self.statement(tokens, place, statement.context)
            else:
                own.append(tokens[place])
                place += 1
        if tokens:
            statement.expressions.append(Expression(tokens, use, own))


def _is_declaration(tokens: list[Token]) -> bool:
    """Whether two names follow each other, as a type and a variable do."""
    outside = " ".join(token.text for token in tokens if not token.in_template)
    return bool(re.match(r"\[ \[|(?!return )(:: )?\w+( :: \w+)*( [*&]+)* \w+ ", outside))
