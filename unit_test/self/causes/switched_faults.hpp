// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Goes into a scratch copy of Kokkos's headers, where it stands between a call and its cell.
// PLANTED switches faults on, each as layer:operation:types:fault, with commas between them:
// "kokkos:mul:integers:racy". Without it, the copy behaves as the sound Kokkos does.

#include <sched.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <type_traits>

namespace planted {

// The fault's name and all that follows it, or null.
inline const char* fault_of(const char* layer, const char* call, const char* types) {
  static const char* const faults = std::getenv("PLANTED");
  const auto skip = [](const char*& text, const char* word, std::size_t size) {
    const bool found = std::strncmp(text, word, size) == 0 && text[size] == ':';
    if (found) text += size + 1;
    return found;
  };
  if (faults == nullptr) return nullptr;
  const char* operation = std::strncmp(call, "fetch_", 6) == 0 ? call + 6 : call;
  const char* suffix = std::strstr(operation, "_fetch");
  const std::size_t size = suffix != nullptr ? suffix - operation : std::strlen(operation);
  for (const char* at = faults; at != nullptr; at = std::strchr(at, ',')) {
    at += *at == ',' ? 1 : 0;
    if (skip(at, layer, std::strlen(layer)) &&
        (skip(at, operation, size) || skip(at, call, std::strlen(call))) &&
        (skip(at, "all", 3) || skip(at, types, std::strlen(types)))) {
      return at;
    }
  }
  return nullptr;
}

inline const bool drops_memory_fence = fault_of("kokkos", "memory_fence", "") != nullptr;

// Lends a faulty call a copy of its cell, and writes that back when the call's statement ends.
class Cell {
 public:
  Cell(const char* fault, void* cell, std::size_t size)
      : fault_(fault), cell_(static_cast<char*>(cell)), size_(size) {
    if (fault_ == nullptr) return;
    if (is("crashes")) std::abort();
    while (is("hangs")) pause();
    while (is("own_lock") && __atomic_test_and_set(&own_lock_, __ATOMIC_ACQUIRE)) sched_yield();
    if (is("widened")) std::memcpy(word_, word(), sizeof word_);
    copy(old_, cell_);
    std::memcpy(new_, old_, size_);
  }
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;

  ~Cell() {
    if (fault_ == nullptr) return;
    if (std::memcmp(old_, new_, size_) != 0 && !is("stores_nothing")) write_back();
    if (is("own_lock")) __atomic_clear(&own_lock_, __ATOMIC_RELEASE);
  }

  void* address() { return fault_ == nullptr ? cell_ : new_; }

 private:
  bool is(const char* fault) const { return std::strncmp(fault_, fault, std::strlen(fault)) == 0; }
  char* word() const { return cell_ - reinterpret_cast<std::uintptr_t>(cell_) % sizeof word_; }

  // Now and then, so that a busy machine shows the race and still gets on.
  static void linger() {
    static thread_local unsigned calls = 0;
    if (++calls % 1024 == 0) sched_yield();
    for (int i = 0; i < 100; ++i) asm volatile("" ::: "memory");
  }

  void copy(char* to, const char* from) const {
    const std::size_t half = is("torn") ? size_ / 2 : 0;
    std::memcpy(to, from, half);
    if (half != 0) linger();
    std::memcpy(to + half, from + half, size_ - half);
  }

  void write_back() {
    if (is("flips_a_bit")) {
      new_[0] = static_cast<char>(new_[0] ^ 1);
    } else {
      linger();
    }
    if (!is("widened")) return copy(cell_, new_);
    std::memcpy(word_ + (cell_ - word()), new_, size_);
    std::memcpy(word(), word_, sizeof word_);
  }

  static inline bool own_lock_ = false;
  const char* fault_;
  char* cell_;
  std::size_t size_;
  char word_[4];
  char old_[256];
  alignas(32) char new_[256];
};

template <class T>
inline constexpr const char* types_of = sizeof(T) < 4                 ? "narrow"
                                        : std::is_same_v<T, unsigned> ? "unsigned"
                                        : std::is_integral_v<T>       ? "integers"
                                        : std::is_floating_point_v<T> ? "floating"
                                                                      : "compound";

}  // namespace planted

// A dropped fence comes alone: a Cell between a store and a load would let the store land.
#define PLANTED_CELL(LAYER, CALL, TYPE, POINTER)                                         \
  static_cast<TYPE*>(                                                                    \
      ::planted::drops_memory_fence                                                      \
          ? const_cast<std::remove_cv_t<TYPE>*>(POINTER)                                 \
          : ::planted::Cell(::planted::fault_of(LAYER, CALL, ::planted::types_of<TYPE>), \
                            const_cast<std::remove_cv_t<TYPE>*>(POINTER), sizeof(TYPE))  \
                .address())
