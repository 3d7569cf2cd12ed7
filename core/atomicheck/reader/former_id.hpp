// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

#include "atomicheck/reader/run.hpp"

namespace atomicheck::detail {

// The id that versions up to 0.2 gave a check of this run, and that stored baselines and waivers
// have. They kept only ASCII letters and digits of a user's name, and only scans kept its scope.
std::string former_id(const Run& run, const std::string& id);

}  // namespace atomicheck::detail
