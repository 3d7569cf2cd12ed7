// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "atomicheck/runner/options.hpp"

namespace atomicheck::detail {

// The XML or JSON report that --gtest_output or GTEST_OUTPUT asks for. GoogleTest aborts if it
// cannot open the file and overlooks a failed write, so it gets a temporary file to write instead.
class GoogleTestReport {
 public:
  // Throws an InputError if the report could not be written, or would overwrite something else.
  explicit GoogleTestReport(const Options& options);

  // To be GoogleTest's last flag. Empty if there is no report.
  std::string flag() const;
  // Once GoogleTest has finished. Throws an InputError.
  void save() const;

 private:
  std::string draft_path() const;

  std::string format_;
  std::string path_;
  std::shared_ptr<std::FILE> draft_;
};

// Empties the report of an earlier run, also if this command line is refused.
void supersede_google_test_report(int argc, char** argv, const Rank& rank);

}  // namespace atomicheck::detail
