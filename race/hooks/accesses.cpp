// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The functions that -fsanitize=thread calls at each plain access, and at each call.

#include "race/hooks/hook.hpp"

#include <cstring>

#include "race/rules/atomics.hpp"

using namespace atomicheck::race;

#define ATOMICHECK_ACCESS_HOOKS(PREFIX, SIZE)                                                \
  ATOMICHECK_HOOK void PREFIX##read##SIZE(const void* address) {                             \
    on_read<SIZE>(address, ATOMICHECK_CALLER);                                               \
  }                                                                                          \
  ATOMICHECK_HOOK void PREFIX##write##SIZE(void* address) {                                  \
    on_write<SIZE>(address, ATOMICHECK_CALLER);                                              \
  }                                                                                          \
  ATOMICHECK_HOOK void PREFIX##volatile_write##SIZE(void* address) {                         \
    on_write<SIZE>(address, ATOMICHECK_CALLER);                                              \
  }                                                                                          \
  /* It is no atomic, but a loop may wait on it. */                                          \
  ATOMICHECK_HOOK void PREFIX##volatile_read##SIZE(const void* address) {                    \
    on_read<SIZE>(address, ATOMICHECK_CALLER);                                               \
    if (mode == Mode::kernel)                                                                \
      note_poll(reinterpret_cast<Address>(address), SIZE, site_at(ATOMICHECK_CALLER, SIZE)); \
  }

#define ATOMICHECK_HOOKS_OF_SIZE(SIZE) \
  ATOMICHECK_ACCESS_HOOKS(__tsan_, SIZE) ATOMICHECK_ACCESS_HOOKS(__tsan_unaligned_, SIZE)

ATOMICHECK_HOOKS_OF_SIZE(1)
ATOMICHECK_HOOKS_OF_SIZE(2)
ATOMICHECK_HOOKS_OF_SIZE(4)
ATOMICHECK_HOOKS_OF_SIZE(8)
ATOMICHECK_HOOKS_OF_SIZE(16)

ATOMICHECK_HOOK void __tsan_read_range(const void* address, std::size_t size) {
  on_access(address, size, ATOMICHECK_CALLER, false);
}

ATOMICHECK_HOOK void __tsan_write_range(void* address, std::size_t size) {
  on_access(address, size, ATOMICHECK_CALLER, true);
}

ATOMICHECK_HOOK void __tsan_vptr_read(void** address) {
  on_read<sizeof(void*)>(address, ATOMICHECK_CALLER);
}

ATOMICHECK_HOOK void __tsan_vptr_update(void** address, void* /*value*/) {
  on_access(address, sizeof(void*), ATOMICHECK_CALLER, true);
}

ATOMICHECK_HOOK void __tsan_func_entry(void* caller) {
  if (mode == Mode::kernel) running_calls->enter(reinterpret_cast<Address>(caller));
}

ATOMICHECK_HOOK void __tsan_func_exit() {
  if (mode == Mode::kernel) running_calls->leave();
}

ATOMICHECK_HOOK void __tsan_init() {}

// The linker sends the application's calls of memcpy and its kin to the first of these names, and
// Clang 15 and later call the second.
#define ATOMICHECK_MEMORY_HOOKS(PREFIX)                                                \
  ATOMICHECK_HOOK void* PREFIX##memcpy(void* to, const void* from, std::size_t size) { \
    on_access(from, size, ATOMICHECK_CALLER, false);                                   \
    on_access(to, size, ATOMICHECK_CALLER, true);                                      \
    return std::memmove(to, from, size);                                               \
  }                                                                                    \
  ATOMICHECK_HOOK void* PREFIX##memmove(void* to, const void* from, std::size_t size)  \
      __attribute__((alias(#PREFIX "memcpy")));                                        \
  ATOMICHECK_HOOK void* PREFIX##memset(void* to, int byte, std::size_t size) {         \
    on_access(to, size, ATOMICHECK_CALLER, true);                                      \
    return std::memset(to, byte, size);                                                \
  }                                                                                    \
  ATOMICHECK_HOOK int PREFIX##memcmp(const void* a, const void* b, std::size_t size) { \
    on_access(a, size, ATOMICHECK_CALLER, false);                                      \
    on_access(b, size, ATOMICHECK_CALLER, false);                                      \
    return std::memcmp(a, b, size);                                                    \
  }

ATOMICHECK_MEMORY_HOOKS(__wrap_)
ATOMICHECK_MEMORY_HOOKS(__tsan_)
