// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What all hooks share, and the first look at each access. Most are reads that need nothing more.

#include <cstdio>
#include <cstdlib>

#include "race/launch/state.hpp"
#include "race/memory/shadow.hpp"
#include "race/order/actors.hpp"
#include "race/rules/accesses.hpp"
#include "race/rules/common_accesses.hpp"
#include "race/rules/unfinished.hpp"

#define ATOMICHECK_HOOK extern "C" __attribute__((visibility("default")))
// The checker links neither OpenMP nor MPI. It calls those that the application has loaded.
#define ATOMICHECK_WEAK extern "C" __attribute__((weak, visibility("default")))
#define ATOMICHECK_REAL(FUNCTION) atomicheck::race::loaded(&(FUNCTION), #FUNCTION)

namespace atomicheck::race {

template <class Function>
Function* loaded(Function* function, const char* name) {
  if (function != nullptr) return function;
  std::fprintf(stderr, "atomicheck: the race checker needs %s from a shared library\n", name);
  std::abort();
}

[[gnu::noinline]] inline void check_host_access(Address address, std::size_t size, Address code,
                                                bool is_write) {
  unfinished.check_host_access(address, size, code, is_write);
}

[[gnu::always_inline]] inline void access_outside_kernel(Address address, std::size_t size,
                                                         Address code, bool is_write) {
  if (mode == Mode::host) {
    if (may_be_unfinished(address, size)) check_host_access(address, size, code, is_write);
  } else if (mode == Mode::probe) {
    mode = Mode::idle;
  }
}

// Kept so small that it saves no register.
template <std::size_t size>
[[gnu::always_inline]] inline void on_read(const volatile void* pointer, Address code) {
  const auto address = reinterpret_cast<Address>(pointer);
  if (address - running.functor < running.unwritten_functor_size) return;
  const CachedPage& entry = cache_entry_of(address);
  if (entry.unwritten_key == (address & (~(page_size - 1) | (size - 1))) + 16 * size &&
      mode == Mode::kernel) {
    if (!record_read(entry.reads[address % page_size / size], code))
      check_read(address, size, code);
    return;
  }
  if (address - running.private_start < running.private_size_for_reads) return;
  if (mode != Mode::kernel) return access_outside_kernel(address, size, code, false);
  read_plainly<size>(address, code);
}

[[gnu::always_inline]] inline void on_access(const volatile void* pointer, std::size_t size,
                                             Address code, bool is_write) {
  const auto address = reinterpret_cast<Address>(pointer);
  if (mode != Mode::kernel) [[unlikely]]
    return access_outside_kernel(address, size, code, is_write);
  const std::size_t unchecked =
      is_write ? running.private_size_for_writes : running.private_size_for_reads;
  if (address - running.private_start < unchecked || size == 0) return;
  if (is_write) return check_write(address, size, code);
  if (address - running.functor >= running.unwritten_functor_size) check_read(address, size, code);
}

template <std::size_t size>
[[gnu::always_inline]] inline void on_write(const volatile void* pointer, Address code) {
  const auto address = reinterpret_cast<Address>(pointer);
  if (address - running.private_start < running.private_size_for_writes) return;
  if (mode != Mode::kernel) return access_outside_kernel(address, size, code, true);
  write_plainly<size>(address, code);
}

}  // namespace atomicheck::race
