// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The checks of atomicheck::reduce_by_key, and of atomicheck::Scatter, which is given the same
// work.

#include <cstdint>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

enum class KeyedOperation : std::uint8_t {
  count,
  sum,
  min,
  max,
  bit_or,
  min_loc,
  reproducible_sum,
  scatter,
  reproducible_scatter
};

inline constexpr double scatter_bound = 1;

// A View of rank 1 or 2 in the site's memory. Its strides count elements.
struct StridedArray {
  void* data;
  int rows;
  int columns;
  int row_stride;
  int column_stride;
};

// The model holds every number as a double.
struct NumberFormat {
  int bytes;
  int parts;  // numbers in an element
  bool is_integer;
  void (*store)(double number, std::byte* to);
  double (*load)(const std::byte* from);
};

class KeyedDriver {
 public:
  virtual ~KeyedDriver() = default;
  // With `own_resources`, on an instance of its own and with a workspace that it keeps.
  virtual void reduce(const StridedArray& keys, const StridedArray& values,
                      const StridedArray& cells, bool own_resources) = 0;
};

struct KeyedReduction {
  KeyedOperation operation;
  const char* type;
  bool has_columns;
  NumberFormat key;
  NumberFormat value;
  MakeDriver<KeyedDriver> make;
};

void add_keyed_reduction_checks(Catalog& catalog, const Site& site,
                                const KeyedReduction& reduction);

}  // namespace atomicheck::detail::containers
