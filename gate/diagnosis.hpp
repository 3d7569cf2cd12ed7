// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The causes and the known defects of several runs, taken together.

#include <string>
#include <vector>

#include "atomicheck/diagnosis/causes.hpp"
#include "atomicheck/diagnosis/defect_notes.hpp"
#include "atomicheck/reader/run.hpp"

namespace atomicheck::detail::gate {

// Each check once for each way in which it ended. One that failed anywhere is not said to hold.
std::vector<Entry> entries_of(const Group& runs);

struct MergedCause : Cause {
  Group runs = {};  // in which one of its checks failed
  Names ids = {};   // of its checks, as the files have them
  const Run* example_run = nullptr;
  std::string example_id = {};
};

struct Diagnosis {
  std::vector<Entry> entries;
  std::vector<MergedCause> causes;
  std::vector<DefectNote> defects;       // that showed
  std::vector<DefectText> defect_texts;  // the gate's own, and then those of the files

  // For a defect that did not show, only the text is filled in.
  DefectNote defect(const std::string& id) const;
};

Diagnosis diagnose(const Group& runs);

// Its effect and reach, its explanation, its workaround and its link, on a line each.
std::string description_of(const DefectNote& defect);

}  // namespace atomicheck::detail::gate
