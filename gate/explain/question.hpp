// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/results/report.hpp"

namespace atomicheck::detail::gate {

// The words of --explain, as check ids have them. An empty part stands for all that were checked.
struct Question {
  std::string call;  // an operation, one of its forms, or a container
  std::string type;
  std::string space;
  std::string subject;

  // "add" for the call "fetch_add".
  std::string operation() const;
  // In any form, and through any subject.
  bool is_about(const CheckSpec& spec) const;
};

// `entries` lends the names that only a user's results have, and `architecture` the width of long.
// Throws an InputError.
Question parse_question(const std::string& words, const std::vector<Entry>& entries,
                        const std::string& architecture);

}  // namespace atomicheck::detail::gate
