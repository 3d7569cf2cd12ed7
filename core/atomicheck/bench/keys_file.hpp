// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

namespace atomicheck::detail::bench {

// One whole number a line, and at least one, after the column's name if it has one. Throws an
// InputError that names the line.
std::vector<int> read_keys(const std::string& path);

}  // namespace atomicheck::detail::bench
