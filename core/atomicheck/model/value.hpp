// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "atomicheck/model/portable.hpp"
#include "atomicheck/model/random.hpp"

namespace atomicheck::detail {

inline constexpr int max_value_size = 256;

// The bytes of a value of any type, all zero at first. Code that works on these is compiled once,
// not once per type. Each access gives the size of the type.
class Value {
 public:
  static Value at(const void* address, std::size_t size) {
    Value value;
    std::memcpy(value.writable(size), address, size);
    return value;
  }

  template <class T>
  static Value of(const T& object) {
    static_assert(sizeof(T) <= max_value_size);
    return at(&object, sizeof(T));
  }

  template <class T>
  T as() const {
    T object;
    std::memcpy(static_cast<void*>(&object), bytes(sizeof(T)), sizeof(T));
    return object;
  }

  const std::byte* bytes(std::size_t size) const {
    alignas(narrow_size) static constexpr std::byte zeros[max_value_size] = {};
    return size <= narrow_size ? narrow_ : wide_.empty() ? zeros : wide_.data();
  }

  std::byte* writable(std::size_t size) {
    if (size <= narrow_size) return narrow_;
    wide_.resize(max_value_size);
    return wide_.data();
  }

 private:
  // Plans copy values by the million, so the usual ones stay small.
  static constexpr std::size_t narrow_size = 32;

  alignas(16) std::byte narrow_[narrow_size] = {};
  std::vector<std::byte> wide_;
};

// Ones over the bits of a type that hold its value, zeros over its padding.
struct ValueBits {
  std::uint64_t words[max_value_size / 8] = {};
};

// A non-linear hash of a value's bits, so that sums of digests compare multisets of values.
// Clarke et al., "Incremental Multiset Hash Functions", ASIACRYPT 2003.
ATOMICHECK_PORTABLE inline std::uint64_t digest(const void* value, std::size_t size,
                                                const ValueBits& bits, std::uint64_t salt) {
  std::uint64_t hash = (salt + 1) * 0x9e3779b97f4a7c15;
  for (std::size_t done = 0; done < size; done += 8) {
    std::uint64_t word = 0;
    __builtin_memcpy(&word, static_cast<const char*>(value) + done,
                     size - done < 8 ? size - done : 8);
    hash = scramble(hash ^ (word & bits.words[done / 8]));
  }
  return hash;
}

}  // namespace atomicheck::detail
