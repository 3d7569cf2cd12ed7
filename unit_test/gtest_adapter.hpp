// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/runner/run_program.hpp"

namespace atomicheck::detail {

// Presents the checks as GoogleTest tests, runs them and returns the exit code.
int run_as_google_tests(const Options& options, const Catalog& catalog);

}  // namespace atomicheck::detail
