// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Compares and prints the values in images.

#include <cstdint>
#include <string>
#include <vector>

#include "atomicheck/user/kernel/layout.hpp"

namespace atomicheck::detail {

// The cell at `bytes`.
std::string value_text(const Output& output, const std::byte* bytes);

std::vector<std::int64_t> changed_cells(const ImageLayout::Placed& output, const Image& before,
                                        const Image& after, double tolerance = -1);

// How the outputs differ between a reference run and runs in other orders.
class OrderVariations {
 public:
  OrderVariations(const ImageLayout& layout, Image reference);

  const Image& reference() const { return reference_; }
  const std::vector<Variation>& variations() const { return variations_; }
  bool depends_on_order(const ImageLayout::Placed& output) const;

  void add(const Image& result);

  // The cells of the output that differ from the reference by more than the orders so far explain.
  std::vector<std::int64_t> unexplained_cells(const ImageLayout::Placed& output,
                                              const Image& result) const;

 private:
  const ImageLayout& layout_;
  Image reference_;
  std::vector<Variation> variations_;
};

}  // namespace atomicheck::detail
