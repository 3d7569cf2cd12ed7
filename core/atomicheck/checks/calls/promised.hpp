// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What a vendor promises is judged. What it does not is observed, in words that warn.

#include <functional>

#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

// Gets a copy of the target, to adjust to what the running device says of itself.
using CheckBody = std::function<Result(Target, Call, const Effort&, Random&)>;

// Runs a check of the call on the target's kind of memory, with no rival that is not promised
// there.
Result check_as_promised(const Target& target, Call call, const Effort& effort, Random& random,
                         const CheckBody& check);

}  // namespace atomicheck::detail
