# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Holds the lane's generator to a small header."""

from __future__ import annotations

import subprocess
import tempfile
import unittest
from pathlib import Path

from mutants import Header, Mutant, mutants_of, read_header, shuffled
from schema import Probes, instrumented, mutants_at
from tokens import mark_regions

# No mutant of it hangs or crashes.
SAMPLE = """\
#define KOKKOS_IF_ON_HOST(CODE) { STRIP CODE }
#define STRIP(...) __VA_ARGS__
#define DEFINE_TWICE(NAME) \\
  constexpr int twice_##NAME(int x) { const int n = 2; return x * n; }
DEFINE_TWICE(int)
template <class T, int N = 3>
struct Box {
 public:
  Box(T first) : value(first + 1), flag(true) {}
  T never_called(T* p) const { return *p - value; }
  T step(T x) {
    const T* p = &x;  // a - b
    T pair[2] = {x % 3, *p > 4 ? x : value};
#ifdef ABSENT
    x -= 5;
#else
    if (flag)
      x += pair[0];
    else
      return static_cast<T>(Box<T, 4>(x).value);
#endif
    for (int k : {x, x}) value ^= k;
    KOKKOS_IF_ON_HOST((if (!x) return pair[1];))
    return [&] { return twice_int(x) << 1; }();
  }
  T value;
  bool flag;
};
inline int run() {
  Box<int> box(7);
  int hash{};
  for (int x : {0, 4, 5}) hash = hash * 31 + box.step(x);
  return hash;
}
"""


def sample() -> tuple[Header, list[Mutant]]:
    header = read_header("box.hpp", SAMPLE, {0, 2, 3})
    header.statements = [each for each in header.statements if "run()" not in each.context]
    return header, [each for part in header.statements for each in mutants_of(header, part)]


def output_of(source: str) -> list[str]:
    switch = Path(__file__).with_name("switch.hpp").resolve()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.cpp").write_text(f'#include "{switch}"\n{source}')
        subprocess.run(["c++", "-std=c++20", "-w", "a.cpp", "-o", "a"], cwd=folder, check=True)
        return subprocess.check_output([Path(folder, "a")], text=True).splitlines()


class Generator(unittest.TestCase):
    def test_changes_code_alone(self) -> None:
        self.assertEqual(
            {mutant.id.removeprefix("box.hpp:") for mutant in sample()[1]},
            {
                *("4:53: 2 to 3", "4:65: * to /"),
                *("9:30: + to -", "9:32: 1 to 2", "9:41: true to false", "10:42: - to +"),
                *("13:20: % to /", "13:22: 3 to 4", "13:28: > to >=", "13:30: 4 to 5"),
                *("17:9: negate", "18:7: delete", "18:9: += to -=", "18:17: 0 to 1"),
                *("22:26: delete", "23:28: ! to nothing", "23:44: 1 to 2"),
                *("24:38: << to >>", "24:41: 1 to 2"),
            },
        )

    def test_marks_each_region(self) -> None:
        marked = mark_regions("a\n#if A \\\n B\nb\n#endif\n", "R{}".format)
        self.assertEqual(marked, "R0\na\n#if A \\\n B\nR1\nb\n#endif\nR2\n")

    def test_a_switched_mutant_acts_as_the_changed_header(self) -> None:
        header, mutants = sample()
        # One would not compile, and one would read past the end.
        mutants = [each for each in mutants if ":10:" not in each.id and ":23:44:" not in each.id]
        probes = Probes()
        schema = instrumented(header, dict(enumerate(mutants, 1)), probes)
        self.assertEqual(schema.count("\n"), SAMPLE.count("\n"))
        copies = [SAMPLE, *(mutant.applied() for mutant in mutants)]
        source = "#include <cstdio>\n#include <initializer_list>\n" + schema
        source += "".join(f"namespace n{n} {{\n{copy}}}\n" for n, copy in enumerate(copies))
        source += "int mutation::chosen; volatile char mutation::reached[most_probes];\n"
        source += f"int main() {{ run(); for (int i = 0; i < {probes.count}; ++i)"
        source += ' std::printf("%d", mutation::reached[i]); std::puts("");'
        for n in range(len(copies)):
            source += f'mutation::chosen = {n}; std::printf("%d %d\\n", run(), n{n}::run());'
        reached, *rows = output_of(source + "}")

        results = [row.split() for row in rows]
        self.assertEqual([row[0] for row in results], [row[1] for row in results])
        same = {mutant.id for mutant, row in zip(mutants, results[1:]) if row == results[0]}
        unused = ("13:28: > to >=", "13:30: 4 to 5", "22:26: delete")
        self.assertEqual(same, {f"box.hpp:{each}" for each in unused})

        missed = [s for s in header.statements if reached[probes.of_statement[id(s)]] == "0"]
        self.assertEqual([header.line_of(each.tokens[0]) for each in missed], [10, 20])
        ways = {
            header.line_of(statement.tokens[0]): reached[probe : probe + 2]
            for statement in header.statements
            for probe in probes.of_conditions[id(statement)]
        }
        self.assertEqual(ways, {13: "11", 17: "01", 23: "11"})

    def test_an_error_is_put_down_to_its_mutant(self) -> None:
        header, mutants = sample()
        chosen = {n: each for n, each in enumerate(mutants, 1) if ":24:" in each.id}
        line = instrumented(header, chosen, Probes()).split("\n")[23]
        self.assertEqual(mutants_at(line, line.index(">> 1") + 1), {min(chosen)})
        self.assertEqual(mutants_at(line, 1), set(chosen))

    def test_the_seed_decides_the_sample(self) -> None:
        mutants = sample()[1]
        first, again, other = (
            [mutant.id for mutant in shuffled(given, seed)]
            for given, seed in ((mutants, 1), (mutants[::-1], 1), (mutants, 2))
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        self.assertCountEqual(first, other)


if __name__ == "__main__":
    unittest.main()
