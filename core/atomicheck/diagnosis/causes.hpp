// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "atomicheck/results/report.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

// How a cause shows at its simplest.
enum class FailureKind : std::uint8_t {
  wrong_value,
  race,
  mixed_race,
  order,
  instruction,
  hang,
  crash
};

// One fault, and all the failures that it explains. docs/check-kokkos.md has the grouping.
struct Cause {
  std::string summary;  // one sentence
  std::string holds;    // sentences on what was tried and holds; may be empty
  std::string layer;    // the lowest subject that shows it: view, kokkos, desul or native
  FailureKind kind = FailureKind::wrong_value;
  Names operations;  // as in Topic; empty if an old file does not tell
  Names types;
  Names spaces;
  Names checks;  // ids, each once
  Entry example;
};

// Every entry with the outcome `fail` is in exactly one cause. The others tell what holds. Entries
// may come from several runs and repeat an id. Only their id and result are read.
std::vector<Cause> find_causes(const std::vector<Entry>& entries);

}  // namespace atomicheck::detail
