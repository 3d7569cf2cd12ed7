// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A finding in the application's terms: one for each kernel, rule and pair of source lines.

#include <string>
#include <vector>

namespace atomicheck::race {

struct Finding {
  std::string rule;  // as ids and waivers name it
  std::string space;
  std::string kernel;
  std::string view;                // its label, if the cell is in one
  std::vector<std::string> lines;  // with their paths
  std::string cause;               // one sentence
  std::string text;                // all that the report says
};

// Of all that the rules have observed so far.
std::vector<Finding> describe_findings();

// Such as "1,024 cells".
std::string counted(std::size_t count, const char* one, const char* several);
// As the report shows a line.
std::string without_folder(const std::string& line);
// Kokkos names a launch without a label after the functor's type, which may be mangled.
std::string readable_label(const std::string& label);

}  // namespace atomicheck::race
