// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/kernel/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace atomicheck::detail {
namespace {

std::vector<ImageLayout::Block> merged_blocks(const std::vector<Output>& outputs) {
  std::vector<ImageLayout::Block> blocks;
  for (const Output& output : outputs) {
    const bool is_managed = output.allocation.data() != nullptr;
    blocks.push_back({is_managed ? output.allocation : output.bytes, is_managed});
  }
  std::sort(blocks.begin(), blocks.end(), [](const auto& a, const auto& b) {
    return std::less<>()(a.original.data(), b.original.data());
  });
  std::vector<ImageLayout::Block> merged;
  for (const ImageLayout::Block& block : blocks) {
    std::byte* const end = merged.empty() ? nullptr : std::to_address(merged.back().original.end());
    if (merged.empty() || std::less<>()(end, block.original.data())) {
      merged.push_back(block);
    } else {
      merged.back().original = {merged.back().original.data(),
                                std::max(end, std::to_address(block.original.end()))};
    }
  }
  return merged;
}

// Calls `visit` with each dimension and its index, and returns the cells that are left over.
template <class Visitor>
std::int64_t split_into_indices(const ImageLayout::Placed& output, std::int64_t offset,
                                const Visitor& visit) {
  std::int64_t rest =
      (cell_start(output, offset) - output.start) / static_cast<std::int64_t>(output.value_size);
  for (const std::size_t dimension : output.slowest_first) {
    const std::int64_t stride = output.strides[dimension];
    const std::int64_t index = round_down(rest, stride) / stride;
    visit(dimension, index);
    rest -= index * stride;
  }
  return rest;
}

ImageLayout::Placed placed_at(std::int64_t start, const Output& output) {
  ImageLayout::Placed placed{output, start, start + std::ssize(output.bytes), false, {}};
  std::int64_t cells = 1;
  for (std::size_t dimension = 0; dimension < output.extents.size(); ++dimension) {
    cells *= output.extents[dimension];
    if (output.strides[dimension] > 0 &&
        (output.extents[dimension] > 1 || output.extents.size() == 1))
      placed.slowest_first.push_back(dimension);
  }
  std::sort(placed.slowest_first.begin(), placed.slowest_first.end(),
            [&](std::size_t a, std::size_t b) { return output.strides[a] > output.strides[b]; });
  placed.has_gaps = !output.per_thread &&
                    cells * static_cast<std::int64_t>(output.value_size) < std::ssize(output.bytes);
  return placed;
}

}  // namespace

bool has_cell_at(const ImageLayout::Placed& output, std::int64_t offset) {
  if (offset < output.start || offset >= output.end) return false;
  if (!output.has_gaps) return true;
  bool within = true;
  const auto check = [&](std::size_t dimension, std::int64_t index) {
    within = within && index < output.extents[dimension];
  };
  return split_into_indices(output, offset, check) == 0 && within;
}

ImageLayout::ImageLayout(const std::vector<Output>& outputs)
    : blocks_(merged_blocks(outputs)), size_(margin) {
  for (Block& block : blocks_) {
    // The copy keeps the alignment of the original.
    block.start = size_ + static_cast<std::int64_t>(
                              reinterpret_cast<std::uintptr_t>(block.original.data()) % page);
    size_ = whole_pages(block.start + std::ssize(block.original)) + margin;
  }
  for (const Output& output : outputs) {
    outputs_.push_back(placed_at(offset_of(output.bytes.data()), output));
    std::string& label = outputs_.back().label;
    if (label.empty()) label = fmt::format("output{}", outputs_.size());
  }
}

std::int64_t ImageLayout::offset_of(const std::byte* original) const {
  const auto block = std::find_if(blocks_.rbegin(), blocks_.rend() - 1, [&](const Block& b) {
    return !std::less<>()(original, b.original.data());
  });
  return block->start + (original - block->original.data());
}

const ImageLayout::Placed* ImageLayout::owner(std::int64_t offset) const {
  for (const Placed& output : outputs_) {
    if (has_cell_at(output, offset)) return &output;
  }
  return nullptr;
}

const ImageLayout::Placed& ImageLayout::nearest(std::int64_t offset) const {
  if (const Placed* output = owner(offset)) return *output;
  const auto distance = [&](const Placed& output) {
    return std::max(output.start - offset, offset - output.end);
  };
  return *std::min_element(outputs_.begin(), outputs_.end(), [&](const Placed& a, const Placed& b) {
    return distance(a) < distance(b);
  });
}

std::string ImageLayout::cell_name(std::int64_t offset) const {
  const Placed& output = nearest(offset);
  std::vector<std::int64_t> indices(output.extents.size());
  const std::int64_t rest = split_into_indices(
      output, offset,
      [&](std::size_t dimension, std::int64_t index) { indices[dimension] = index; });
  if (rest == 0 && output.is_listed)
    return fmt::format("{}({})", output.label, fmt::join(indices, ", "));
  return fmt::format(
      "{}.data()[{}]", output.label,
      (cell_start(output, offset) - output.start) / static_cast<std::int64_t>(output.value_size));
}

std::string ImageLayout::stray_name(std::int64_t offset) const {
  const Placed& output = nearest(offset);
  const std::string extents = fmt::format("{}", fmt::join(output.extents, " x "));
  return fmt::format("{}, outside the View's {}", cell_name(offset),
                     extents.empty() || extents == "1" ? "one cell" : extents + " cells");
}

std::int64_t ImageLayout::first_stray(const Image& before, const Image& after) const {
  for (std::int64_t offset = 0; offset < size_; ++offset) {
    if (offset % page == 0 && std::memcmp(&before[offset], &after[offset], page) == 0) {
      offset += page - 1;
    } else if (before[offset] != after[offset]) {
      const Placed* output = owner(offset);
      if (output == nullptr) return offset;
      if (!output->has_gaps) offset = output->end - 1;
    }
  }
  return -1;
}

}  // namespace atomicheck::detail
