#pragma once

#include <string>

#include "../check.hpp"
#include "../space.hpp"
#include "litmus.hpp"

namespace atomicheck::detail {

// The litmus kernel of one subject in one space.
struct LitmusTarget {
  Space* space = nullptr;
  std::string subject;
  int setting = 0;
  bool has_seq_cst_accesses = true;
  void (*run)(const LitmusLaunch&) = nullptr;
};

// Every test in each of its variants, within a team and across teams.
void add_litmus_checks(Catalog& catalog, const LitmusTarget& target);

}  // namespace atomicheck::detail
