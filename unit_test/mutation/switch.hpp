// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What schema.py writes calls of into Kokkos's headers. It is forced into each source.

namespace mutation {

inline constexpr int most_probes = 1 << 16;

// The suite's shared libraries hide their symbols, and must still find these.
[[gnu::visibility("default")]] extern int chosen;
[[gnu::visibility("default")]] extern volatile char reached[most_probes];

// Threads that only read the probe do not slow each other.
[[gnu::always_inline]] constexpr void reach(int probe) {
  if (!__builtin_is_constant_evaluated() && reached[probe] == 0) reached[probe] = 1;
}

[[gnu::always_inline]] constexpr bool branch(int probe, bool holds) {
  reach(holds ? probe + 1 : probe);
  return holds;
}

// Never a constant, or `const int n = 2` would be folded with its mutant off. Mutants count from 1.
[[gnu::always_inline]] constexpr bool is_on(int mutant) { return mutant != 0 && chosen == mutant; }

}  // namespace mutation
