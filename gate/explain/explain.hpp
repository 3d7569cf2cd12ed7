// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

#include "atomicheck/reader/run.hpp"

namespace atomicheck::detail::gate {

// What the runs say of words such as "atomic_add double cuda", for each build and space. Throws an
// InputError for a word that names nothing.
std::string explain(const std::string& words, const std::vector<Run>& runs);

}  // namespace atomicheck::detail::gate
