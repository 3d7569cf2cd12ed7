// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <vector>

namespace atomicheck::detail {

// A part of this process's address space.
struct Mapping {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
  bool is_writable = false;
  bool is_shared = false;  // with other processes, or with a device
  bool has_file = false;
};

// By address. Throws a std::runtime_error if they cannot be read.
std::vector<Mapping> own_mappings();

}  // namespace atomicheck::detail
