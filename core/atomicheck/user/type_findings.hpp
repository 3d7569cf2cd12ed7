// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/results/report.hpp"
#include "atomicheck/support/text.hpp"
#include "atomicheck/user/type_advice.hpp"

namespace atomicheck::detail {

inline constexpr const char* needs_other_calls =
    "such a race needs other calls on the cell than those that were chosen";

// A call that was not checked, or some part of its checks.
struct Omission {
  std::string part;  // such as "races of "; empty for the whole call
  std::string function;
  std::string reason;
};

// What a TypeReport holds.
struct TypeFindings {
  std::string title;
  bool lock_free = false;
  std::vector<UserCall> calls;
  Names checked;
  Names failed;
  std::vector<Omission> omissions;
  Names warnings;
  std::vector<TypeDefect> defects;
  Names hints;  // on reading its failures
  Report report;
};

// Fills in `checked`, `failed` and `omissions` from the entries, and denies the report a verdict if
// a required call was not checked.
void find_coverage(TypeFindings& findings);

}  // namespace atomicheck::detail
