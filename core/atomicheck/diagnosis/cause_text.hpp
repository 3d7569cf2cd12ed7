// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <vector>

#include "atomicheck/diagnosis/causes.hpp"

namespace atomicheck::detail {

// Sets the layer, the example, the summary and what holds. `own` are the failures of the cause's
// operations themselves, as against those that only used them.
void put_in_words(Cause& cause, const std::vector<const Entry*>& own,
                  const std::vector<Entry>& entries);

}  // namespace atomicheck::detail
