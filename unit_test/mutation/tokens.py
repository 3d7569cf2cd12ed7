# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Splits a header into tokens, without expanding its macros or its templates."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

PIECE = re.compile(
    r"""(?P<directive>^[ \t]*\#(?:\\\n|[^\n])*)
      | (?P<gap>//[^\n]*|/\*.*?\*/|\\\n|\n|[^\S\n]+)
      | (?P<token>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+(?:(?<=\d)\.\w*)?
          |\.\.\.|<<=|>>=|::|->|\+\+|--|<<|>>|&&|\|\||\#\#|[-+*/%&|^<>=!]=|.)""",
    re.M | re.S | re.X,
)
CONDITIONAL = re.compile(r"\s*#\s*(if|ifdef|ifndef|elif|else|endif)\b")
DEFINE = re.compile(r"\s*#\s*define\s+\w+(\([^)]*\))?")
CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass
class Token:
    text: str
    start: int
    # Kokkos is formatted, so spaces tell `a < b` from `View<T>`, and `a * b` from `T* p`.
    has_spaces: bool
    in_template: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_word(self) -> bool:
        return self.text[0].isalpha() or self.text[0] == "_"


def mark_regions(source: str, marker: Callable[[int], str]) -> str:
    """Puts a line at the start of each region between conditional directives."""
    count = 0

    def marked(piece: re.Match[str]) -> str:
        nonlocal count
        if not piece["directive"] or not CONDITIONAL.match(piece[0]):
            return piece[0]
        count += 1
        return f"{piece[0]}\n{marker(count)}"

    return f"{marker(0)}\n{PIECE.sub(marked, source)}"


def token_lists(source: str, is_active: Callable[[int], bool]) -> Iterator[list[Token]]:
    """The body of each macro, and then all else, of the regions that the preprocessor keeps."""
    region = 0
    outside = []
    for piece in PIECE.finditer(source):
        if piece["directive"] and CONDITIONAL.match(piece[0]):
            region += 1
        elif not is_active(region):
            continue
        elif piece["token"]:
            outside.append(_token(source, piece))
        elif piece["directive"] and (head := DEFINE.match(piece[0])):
            pieces = PIECE.finditer(source, piece.start() + head.end(), piece.end())
            yield _mark_templates([_token(source, each) for each in pieces if each["token"]])
    yield _mark_templates(outside)


def _token(source: str, piece: re.Match[str]) -> Token:
    around = source[piece.start() - 1] + source[piece.end() : piece.end() + 1]
    return Token(piece[0], piece.start(), around.isspace())


def _mark_templates(tokens: list[Token]) -> list[Token]:
    depth = 0
    for before, token in zip(tokens, tokens[1:]):
        touches = before.is_word and before.end == token.start and before.text != "operator"
        if token.text == "<" and (touches or before.text == "template"):
            depth += 1
        elif token.text == ";":
            depth = 0
        token.in_template = depth > 0
        if token.text in (">", ">>"):
            depth = max(depth - len(token.text), 0)
    return tokens


def closer_of(tokens: list[Token], opener: int) -> int:
    depth = 0
    for place in range(opener, len(tokens)):
        depth += (tokens[place].text in CLOSERS) - (tokens[place].text in CLOSERS.values())
        if depth == 0:
            return place
    raise ValueError(f"the bracket at byte {tokens[opener].start} is not closed")


def top_level(tokens: list[Token], begin: int, end: int) -> Iterator[int]:
    """The places that are outside of brackets and template arguments. Openers are among them."""
    place = begin
    while place < end:
        if not tokens[place].in_template:
            yield place
        place = (closer_of(tokens, place) if tokens[place].text in CLOSERS else place) + 1


def split(tokens: list[Token], separator: str) -> list[list[Token]]:
    cuts = [at for at in top_level(tokens, 0, len(tokens)) if tokens[at].text == separator]
    return [tokens[first + 1 : last] for first, last in zip([-1, *cuts], [*cuts, len(tokens)])]


def spelled(tokens: list[Token], changed: Token | None = None, new_text: str = "") -> str:
    """On one line, with `new_text` in place of the token `changed`."""
    text = ""
    for before, token in zip([None, *tokens], tokens):
        text += " " if before and before.end != token.start else ""
        text += new_text if token is changed else token.text
    return text
