// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "atomicheck/user/kernel/prepared_kernel.hpp"

namespace atomicheck::detail {

// The bytes of all allocations that hold outputs, with a margin around each.
using Image = std::vector<std::byte>;

// Where the outputs lie in an image.
class ImageLayout {
 public:
  static constexpr std::int64_t page = 4096;
  static constexpr std::int64_t margin = 16 * page;

  struct Block {
    std::span<std::byte> original;
    bool is_allocation = false;
    std::int64_t start = 0;
  };

  struct Placed : Output {
    std::int64_t start = 0;
    std::int64_t end = 0;
    bool has_gaps = false;
    std::vector<std::size_t> slowest_first;  // the dimensions
  };

  explicit ImageLayout(const std::vector<Output>& outputs);

  std::int64_t size() const { return size_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  const std::vector<Placed>& outputs() const { return outputs_; }

  // Of an address in one of the blocks.
  std::int64_t offset_of(const std::byte* original) const;
  // The output that has a cell there, if any.
  const Placed* owner(std::int64_t offset) const;
  // Such as "rho(7)". Outside the outputs, the index that the nearest one would have there.
  std::string cell_name(std::int64_t offset) const;
  // Such as "rho(100), outside rho's 100 cells".
  std::string stray_name(std::int64_t offset) const;
  // The first byte that differs and is in no cell, or -1.
  std::int64_t first_stray(const Image& before, const Image& after) const;

 private:
  const Placed& nearest(std::int64_t offset) const;

  std::vector<Block> blocks_;
  std::vector<Placed> outputs_;
  std::int64_t size_ = 0;
};

bool has_cell_at(const ImageLayout::Placed& output, std::int64_t offset);

inline std::int64_t round_down(std::int64_t number, std::int64_t unit) {
  return number - (number % unit + unit) % unit;
}

inline std::int64_t whole_pages(std::int64_t bytes) {
  return round_down(bytes + ImageLayout::page - 1, ImageLayout::page);
}

// The start of the cell, which need not be one of the output's own.
inline std::int64_t cell_start(const ImageLayout::Placed& output, std::int64_t offset) {
  return output.start +
         round_down(offset - output.start, static_cast<std::int64_t>(output.value_size));
}

}  // namespace atomicheck::detail
