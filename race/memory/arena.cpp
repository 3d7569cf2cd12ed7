// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/memory/arena.hpp"

#include <sys/mman.h>

#include <stdexcept>
#include <string>

namespace atomicheck::race {
namespace {

void make_usable(Address start, std::size_t bytes, std::size_t limit, const char* what) {
  if (bytes > limit || mprotect(pointer_to(start), bytes, PROT_READ | PROT_WRITE) != 0)
    throw std::runtime_error("atomicheck: cannot get " + std::to_string(bytes) + " bytes of " +
                             what);
}

}  // namespace

void Arena::reserve() {
  if (start_ != 0) return;
  void* const block =
      mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED)
    throw std::runtime_error("atomicheck: cannot reserve 36 GiB of addresses; raise ulimit -v");
  start_ = reinterpret_cast<Address>(block);
}

Address Arena::stack_of(int rank) {
  constexpr std::size_t guard = 64 << 10;
  reserve();
  const Address low = start_ + (rank == 0 ? 0 : first_stack_size + (rank - 1) * stack_size);
  const std::size_t bytes = rank == 0 ? first_stack_size : stack_size;
  make_usable(low + guard, bytes - guard, bytes, "stack");
  return low;
}

Address Arena::values(std::size_t bytes) {
  reserve();
  if (bytes > usable_values_) {
    make_usable(values_start(), bytes, values_size, "reduction values");
    usable_values_ = bytes;
  }
  return values_start();
}

Address Arena::scratch(int level, std::size_t bytes) {
  reserve();
  if (bytes > usable_scratch_[level]) {
    make_usable(scratch_start(level), bytes, scratch_size, "scratch");
    usable_scratch_[level] = bytes;
  }
  return scratch_start(level);
}

}  // namespace atomicheck::race
