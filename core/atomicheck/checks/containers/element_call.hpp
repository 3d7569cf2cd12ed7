// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// One call on an element of an atomic View, or on a desul::AtomicRef, and its model.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "atomicheck/model/call.hpp"
#include "atomicheck/model/random.hpp"

namespace atomicheck::detail::containers {

inline constexpr int most_axes = 8;

// A View's elements have only the first two.
enum class Spelling : std::uint8_t {
  as_operator,  // e += x, ++e, e = x, T(e)
  postfix,      // e++
  fetch_first,  // e.fetch_add(x); also load, store and exchange
  fetch_last    // e.add_fetch(x)
};

// Cells are unsigned or double, so a double carries any value.
struct ElementCall {
  std::int64_t index[most_axes];
  Op op;
  Spelling spelling;
  double operand;
  double returned;
};

// What an operation leaves in a cell, by the arithmetic of the cell's own type.
using NextValue = double (*)(Op, double cell, double operand);

// Every call that an element has, with neither index nor operand.
std::vector<ElementCall> element_calls(bool is_real, bool has_members);

double draw_element_operand(Op op, bool is_real, Random& random);
// Nothing for a call that returns nothing.
std::optional<double> value_returned(const ElementCall& call, double before, double after);
// Nothing if what the call returned does not reveal it.
std::optional<double> value_before(const ElementCall& call, bool is_real, NextValue next);
std::string spelled(const ElementCall& call, const std::string& element);

}  // namespace atomicheck::detail::containers
