// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "gate/diagnosis.hpp"
#include "gate/explain/question.hpp"

namespace atomicheck::detail::gate {

// What the runs say of words such as "atomic_add double cuda", for each build and space. Throws an
// InputError for a word that names nothing.
std::string explain(const std::string& words, const std::vector<Run>& runs);

// The results of one build.
struct Build {
  Group runs;
  Diagnosis diagnosis = {};
};

// For one space of one build.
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
