// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>

#include "atomicheck/model/portable.hpp"

namespace atomicheck::detail {

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
ATOMICHECK_PORTABLE constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// Unlike <random>'s distributions, gives the same draws with every standard library.
class Random {
 public:
  ATOMICHECK_PORTABLE explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  // One stream per name.
  Random(std::uint64_t seed, std::string_view stream) : Random(seed) {
    for (const char letter : stream) state_ = scramble(state_ + static_cast<unsigned char>(letter));
  }

  ATOMICHECK_PORTABLE std::uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15); }

  ATOMICHECK_PORTABLE int below(int limit) {
    return static_cast<int>(((next() >> 32) * static_cast<std::uint64_t>(limit)) >> 32);
  }

  bool one_in(int chances) { return below(chances) == 0; }

  template <class Items>
  auto pick(const Items& items) {
    return std::data(items)[below(static_cast<int>(std::size(items)))];
  }

  template <class Items>
  void shuffle(Items& items) {
    for (int left = static_cast<int>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace atomicheck::detail
