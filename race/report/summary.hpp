// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The outcome of the run so far, as text and as a results file.

#include <string>
#include <vector>

#include "atomicheck/results/report.hpp"
#include "race/report/waivers.hpp"

namespace atomicheck::race {

class Summary {
 public:
  // `interruption` says why the application did not end by itself, if it did not.
  Summary(const std::vector<Waiver>& waivers, std::string interruption);

  // Without those that are waived.
  const std::vector<Finding>& findings() const { return findings_; }
  // It has neither a launch nor a finding to tell of.
  bool is_empty() const;
  std::string text() const;
  detail::Report results() const;

 private:
  std::string last_line() const;

  std::string interruption_;
  std::vector<Finding> findings_;
  std::vector<std::pair<Finding, std::string>> waived_;  // with the reason
  std::vector<std::string> notes_;
};

// Such as "466 launches of 12 kernels".
std::string checked_so_far();

}  // namespace atomicheck::race
