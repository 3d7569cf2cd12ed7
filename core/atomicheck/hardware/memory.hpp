// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>

namespace atomicheck::detail {

// Where cells live. The first three are Kokkos's spaces, which on AMD are coarse-grained. The last
// three exist only there, and are what applications get from HIP itself.
enum class Memory : std::uint8_t {
  own,
  managed,
  pinned,
  registered,
  fine_device,
  fine_managed,
  fine_pinned,
};

constexpr const char* name_of(Memory memory) {
  constexpr const char* names[] = {"device",      "managed",      "pinned",     "registered",
                                   "fine_device", "fine_managed", "fine_pinned"};
  return names[static_cast<int>(memory)];
}

constexpr bool is_on_device(Memory memory) {
  return memory == Memory::own || memory == Memory::fine_device;
}

// What lies between a device and the memory of its cells.
enum class Link : std::uint8_t {
  local,         // nothing: the memory is its own
  coherent,      // Infinity Fabric, an APU, or any link that CUDA says has native atomics
  pcie_atomics,  // PCIe that carries integer add, exchange and compare-exchange
  no_atomics,
  unknown,  // to a GPU that this process cannot see
};

}  // namespace atomicheck::detail
