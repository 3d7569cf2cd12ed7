// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

namespace atomicheck::detail {

// As `main` gets them, with a null pointer after the last. They point into `words`.
inline std::vector<char*> argv_of(const std::vector<std::string>& words) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].data());
  return arguments;
}

}  // namespace atomicheck::detail
