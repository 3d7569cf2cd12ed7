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

// For a child process, which can then change nothing that its parent sees.
void protect_shared_memory();

template <class T = void>
T* pointer_to(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace atomicheck::detail
