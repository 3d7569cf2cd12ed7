# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The scratch copies of Kokkos's headers, and the programs that are built on them."""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import scope
from mutants import Header, Mutant, read_header
from schema import Probes, instrumented, mutants_at
from tokens import mark_regions

PUBLIC_HEADERS = ("Core", "Bitset", "Random", "ScatterView", "Sort", "UnorderedMap")


class LaneError(Exception):
    pass


def say(message: str) -> None:
    print(f"mutation: {message}", file=sys.stderr, flush=True)


class Scratch:
    def __init__(self, original: Path, build: Path, compiler: str) -> None:
        self.original = original
        self.build = build
        self.folder = build / "unit_test/mutation"
        self.probes = Probes()
        self.part_of: dict[str, str] = {}
        self.headers: list[Header] = []
        self._read(compiler)

    def _in_scope(self) -> Iterator[tuple[str, str, str]]:
        for part, patterns in scope.PARTS.items():
            for pattern, functions in patterns.items():
                for path in sorted(self.original.glob(pattern)):
                    yield part, str(path.relative_to(self.original)), functions

    def _read(self, compiler: str) -> None:
        files = list(self._in_scope())
        macros = self._macros(compiler, [name for _, name, _ in files])
        if "KOKKOS_ENABLE_OPENMP" not in macros:
            raise LaneError(f"the Kokkos in {self.original} has no OpenMP")
        version = int(macros["KOKKOS_VERSION"])
        self.version = f"{version // 10000}.{version // 100 % 100}.{version % 100}"
        self.has_older_view = version < 50000 or "KOKKOS_ENABLE_IMPL_VIEW_LEGACY" in macros
        for number, (part, name, functions) in enumerate(files):
            prefix = f"MUTATION_{number}_"
            active = {int(macro[len(prefix) :]) for macro in macros if macro.startswith(prefix)}
            header = read_header(name, (self.original / name).read_text(), active)
            header.statements = [s for s in header.statements if re.search(functions, s.context)]
            if header.statements:
                self.headers.append(header)
                self.part_of[name] = part

    def _macros(self, compiler: str, names: list[str]) -> dict[str, str]:
        """Kokkos's own, and one for each region of these headers that the preprocessor keeps."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(shutil.copytree(self.original, Path(folder, "headers")))
            for number, name in enumerate(names):
                marker = f"#define MUTATION_{number}_{{}} 1".format
                (copy / name).write_text(mark_regions((copy / name).read_text(), marker))
            done = subprocess.run(
                [compiler, "-std=c++20", "-fopenmp", "-E", "-dM", f"-I{copy}", "-xc++", "-"],
                input="".join(f"#include <Kokkos_{name}.hpp>\n" for name in PUBLIC_HEADERS),
                capture_output=True,
                text=True,
            )
        if done.returncode != 0:
            raise LaneError(f"cannot preprocess Kokkos's headers:\n{done.stderr}")
        return dict(re.findall(r"^#define (\w+) ?(.*)", done.stdout, re.M))

    def _write(self, copy: str, changed: dict[str, str]) -> None:
        """Leaves alone what is up to date, so that it is not compiled again."""
        for path in self.original.rglob("*"):
            name = str(path.relative_to(self.original))
            target = self.folder / copy / name
            if path.is_file():
                content = changed[name].encode() if name in changed else path.read_bytes()
                if not target.exists() or target.read_bytes() != content:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(content)

    def _compile(self, target: str) -> str | None:
        """Returns the compiler's errors."""
        command = ["cmake", "--build", str(self.build), "--target", target]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        return done.stdout if done.returncode != 0 else None

    def build_schema(self, mutants: dict[int, Mutant], targets: list[str]) -> dict[int, Mutant]:
        """Returns the mutants that compile."""
        self._write("one_mutant", {})
        while True:
            self.probes = Probes()
            texts = {each.name: instrumented(each, mutants, self.probes) for each in self.headers}
            self._write("schema", texts)
            errors = next(filter(None, map(self._compile, targets)), None)
            if errors is None:
                return mutants
            invalid = _blamed(errors, texts)
            if not invalid:
                raise LaneError(f"the build failed, and not for a mutant:\n{errors}")
            for number in invalid:
                say(f"does not compile: {mutants[number].id}")
            mutants = {number: each for number, each in mutants.items() if number not in invalid}

    def build_instructions(self, mutant: Mutant) -> bool:
        """Gives the family codegen the assembly of one mutant, which no switch spoils.

        False if it does not compile: the probes have types that the other checks lack.
        """
        self._write("one_mutant", {mutant.header.name: mutant.applied()})
        errors = self._compile("atomicheck-mutants")
        if errors and f"/one_mutant/{mutant.header.name}:" not in errors:
            raise LaneError(f"cannot compile the probes for {mutant.id}:\n{errors}")
        return not errors


def _blamed(errors: str, texts: dict[str, str]) -> set[int]:
    for words in ("error", " *required from"):
        places = re.findall(rf"/schema/([\w/.]+):(\d+):(?:(\d+):)? {words}", errors)
        blamed = {
            number
            for name, line, column in places
            if name in texts
            for number in mutants_at(texts[name].split("\n")[int(line) - 1], int(column or 0))
        }
        if blamed:
            return blamed
    return set()
