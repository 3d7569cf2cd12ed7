// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The answer for one space of one build, and the steps that write it.

#include <string>
#include <vector>

#include "gate/diagnosis.hpp"
#include "gate/explain/question.hpp"

namespace atomicheck::detail::gate {

// The results of one build.
struct Build {
  Group runs;
  Diagnosis diagnosis = {};
};

struct Answer {
  std::string verdict;
  std::vector<std::pair<std::string, std::string>> facts;  // such as "observed", and what was
  Names advice;
};

// Whether the results show that the type takes a lock on the space.
bool is_shown_locked(const std::string& type, const std::string& space, const Build& build);

// The verdict, and the checks, causes, defects and observations that it rests on.
void answer_safety(const Question& question, const Build& build, Answer& answer);
// Whether it is native, a loop or a lock, and what the benchmarks measured.
void answer_speed(const Question& question, const Build& build, Answer& answer);

}  // namespace atomicheck::detail::gate
