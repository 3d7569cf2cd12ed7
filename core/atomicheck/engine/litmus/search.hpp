// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/litmus/litmus.hpp"
#include "atomicheck/engine/space/space.hpp"

namespace atomicheck::detail {

// The litmus kernel of one subject in one space.
struct LitmusTarget {
  Space* space = nullptr;
  std::string subject;
  SubjectParameters parameters = {};
  bool has_seq_cst_accesses = true;
  void (*run)(const LitmusLaunch&) = nullptr;
};

// Every test in each of its variants, within a team and across teams.
// `test` is a place in litmus::All.
CheckSpec litmus_spec(const std::string& space, const char* family, const std::string& subject,
                      int test, Variant variant);

void add_litmus_checks(Catalog& catalog, const LitmusTarget& target);

}  // namespace atomicheck::detail
