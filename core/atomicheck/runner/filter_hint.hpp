// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

#include "atomicheck/engine/check.hpp"

namespace atomicheck::detail {

// For a filter that matches nothing: a line with one that selects what its words stand for, or
// with the word that no id has.
std::string filter_hint(const Catalog& catalog, const std::string& filter);

}  // namespace atomicheck::detail
