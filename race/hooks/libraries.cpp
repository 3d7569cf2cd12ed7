// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Calls of the C and C++ libraries that free memory or order threads.

#include <cxxabi.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>

#include <new>

#include "race/hooks/hook.hpp"
#include "race/memory/allocations.hpp"

using namespace atomicheck::race;

namespace {

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// Whoever gets the block next starts afresh.
void forget_block(void* block) {
  if (mode != Mode::kernel || block == nullptr) return;
  const Pause pause;
  finish_last_store();
  shadow.forget(reinterpret_cast<Address>(block), malloc_usable_size(block));
}

}  // namespace

// These three stand in for the libraries' own in the whole process.

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
ATOMICHECK_HOOK void free(void* block) noexcept {
  // dlsym may itself free a block, which is then left.
  static constinit thread_local bool is_looking = false;
  static void (*next)(void*) = nullptr;
  if (next == nullptr) {
    if (std::exchange(is_looking, true)) return;
    next = next_definition<void(void*)>("free");
  }
  forget_block(block);
  next(block);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
ATOMICHECK_HOOK void* realloc(void* block, std::size_t size) noexcept {
  static auto* const next = next_definition<void*(void*, std::size_t)>("realloc");
  forget_block(block);
  return next(block, size);
}

// Kokkos allocates with this form. The padding makes a write past a View's end certain to be seen,
// and harmless.
// NOLINTNEXTLINE(misc-new-delete-overloads)
__attribute__((visibility("default"))) void* operator new(std::size_t size,
                                                          std::align_val_t alignment,
                                                          const std::nothrow_t& tag) noexcept {
  static auto* const next =
      next_definition<void*(std::size_t, std::align_val_t, const std::nothrow_t&)>(
          "_ZnwmSt11align_val_tRKSt9nothrow_t");
  void* const block = next(std::max(size, size + block_padding), alignment, tag);
  padded_block = reinterpret_cast<Address>(block);
  return block;
}

// The linker sends only the application's calls to these.

ATOMICHECK_HOOK int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  const int error = pthread_mutex_lock(mutex);
  acquire_object(mutex);
  return error;
}

ATOMICHECK_HOOK int __wrap_pthread_mutex_trylock(pthread_mutex_t* mutex) {
  const int error = pthread_mutex_trylock(mutex);
  if (error == 0) acquire_object(mutex);
  return error;
}

ATOMICHECK_HOOK int __wrap_pthread_mutex_unlock(pthread_mutex_t* mutex) {
  release_object(mutex);
  return pthread_mutex_unlock(mutex);
}

ATOMICHECK_HOOK int __wrap_pthread_once(pthread_once_t* once, void (*function)()) {
  const bool is_first = *once == PTHREAD_ONCE_INIT;
  const int error = pthread_once(once, function);
  is_first ? release_object(once) : acquire_object(once);
  return error;
}

// Those who find a static variable initialised have read its guard with an acquire.
ATOMICHECK_HOOK void __wrap___cxa_guard_release(__cxxabiv1::__guard* guard) {
  release_object(guard);
  __cxxabiv1::__cxa_guard_release(guard);
}
