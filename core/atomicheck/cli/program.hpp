// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <exception>
#include <functional>
#include <string>

#include "atomicheck/results/report.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {

inline constexpr const char* out_of_memory =
    "out of memory: free some, or raise the limit (ulimit -v, or the job's)";

// In words for a user, who would learn little from "std::bad_alloc".
std::string cause_of(const std::exception& error);

// Runs the body of a program, and turns what it throws into a message and an exit code. Output
// that could not be written is an error too.
int exit_code_of(const char* program, const std::function<int()>& body);

}  // namespace atomicheck::detail
