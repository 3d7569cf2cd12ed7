// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

namespace atomicheck::race {

// Zeroed memory of one actor, which starts afresh for whoever gets it next.
class OwnMemory {
 public:
  explicit OwnMemory(std::size_t size)
      : memory_(std::aligned_alloc(alignment, (size / alignment + 1) * alignment), std::free) {
    if (memory_ == nullptr) throw std::bad_alloc();
    std::memset(get(), 0, size);
  }

  void* get() const { return memory_.get(); }

 private:
  static constexpr std::size_t alignment = 128;
  std::unique_ptr<void, void (*)(void*)> memory_;
};

}  // namespace atomicheck::race
