// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

#include "atomicheck/results/check_spec.hpp"

namespace atomicheck::detail {

// The body of a function of `cell`, `operand` and `expected` that makes a call of the check's
// subject and returns its result. Empty if Kokkos alone cannot spell the call.
std::string statement_of(const CheckSpec& spec, const std::string& call);

}  // namespace atomicheck::detail
