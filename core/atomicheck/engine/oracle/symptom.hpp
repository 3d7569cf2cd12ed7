// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <span>
#include <string>

#include "atomicheck/engine/cases.hpp"

namespace atomicheck::detail {

// Names the way in which a call is wrong, if one known way accounts for every case, right or wrong.
// So a defect that lists the symptom does not excuse a second fault in the same call.
std::string symptom_of(const TypeModel& type, Call call, std::span<const Case> cases,
                       std::span<const CaseResult> results);

}  // namespace atomicheck::detail
