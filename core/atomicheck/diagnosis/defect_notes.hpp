// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/results/report.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

// A known defect as it showed in some checks.
struct DefectNote {
  DefectText text;
  std::string effect;  // such as "wrong results" or "hangs and crashes"
  Names spaces;
  Names types;
  Names operations;  // as in the ids
  Names checks;
  Entry example;

  // Such as "wrong results from compare_exchange on all lock-based types, on cuda".
  std::string reach() const;
};

// One for each defect that explains a failure. One that `texts` lacks has only its id.
std::vector<DefectNote> defect_notes(const std::vector<DefectText>& texts,
                                     const std::vector<Entry>& entries);

// Such as "the lists of known defects do not cover Kokkos 5.3.0". Empty for a Kokkos that they do.
std::string beyond_the_lists(const std::string& kokkos_version);

}  // namespace atomicheck::detail
