// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Races mix operations, so one broken operation would fail the checks of all the others.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "atomicheck/results/report.hpp"

namespace atomicheck::detail {

bool failed_in_mixed_race(const Entry& entry);

// Whether the first check is of an operation that the races of the second may mix in.
bool checks_an_operation_of(const CheckSpec& check, const CheckSpec& race);

// Learns from a run's failures which operations are broken. Sets are as in
// Effort::excluded_operations.
class BrokenOperations {
 public:
  void note(const Entry& entry);

  std::uint64_t of(const CheckSpec& race) const;
  // Whether one of the other operations in a race that failed has turned out to be broken.
  bool could_explain(const Entry& race) const;

  static std::string names_in(std::uint64_t operations);

 private:
  struct Failure {
    CheckSpec spec;
    bool is_alone;  // otherwise it is against an exchange, and one of the two is at fault
  };

  std::map<std::string, std::vector<Failure>> failures_;  // by type
};

}  // namespace atomicheck::detail
