// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Runs the iterations of a launch without teams.

#include <cstdint>
#include <string>

namespace atomicheck::race {

// As the functor sees it, such as "17" or "(1, 2)".
std::string iteration_name(std::int64_t iteration);

// For an iteration that waits. Returns false if there is no other left to run.
bool run_another_iteration();

}  // namespace atomicheck::race
