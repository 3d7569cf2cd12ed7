// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <vector>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

// The memory of a View: one window of cells between guards, and for a large View a second one
// 2^32 cells further on. A host backs only the windows with memory.
class ViewCells {
 public:
  static constexpr int guard = 16;
  static constexpr int window = 512 + 2 * guard;
  static constexpr std::int64_t far = std::int64_t{1} << 32;

  // Throws Unavailable if the site has no room.
  ViewCells(const Site& site, bool is_real, bool is_large);

  void* data() const { return start_of(0) + guard * cell_size_; }
  int size() const { return windows_ * window; }

  // Between an offset from data() and a place in the vectors below.
  static int place_of(std::int64_t offset) {
    return static_cast<int>(offset / far * window + offset % far + guard);
  }
  static std::int64_t offset_of(int place) { return place / window * far + place % window - guard; }

  void write(const std::vector<double>& values);
  std::vector<double> read() const;

 private:
  std::byte* start_of(int which) const;
  void reserve_on_host(std::size_t bytes);

  const Site& site_;
  bool is_real_;
  std::size_t cell_size_;
  int windows_;
  std::shared_ptr<void> memory_;
};

}  // namespace atomicheck::detail::containers
