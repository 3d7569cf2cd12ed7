// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "atomicheck/engine/script.hpp"

namespace atomicheck::detail {

// Each returning update is an edge from an old value to a new one. If all were atomic, the edges of
// a cell form one path from its first value to its last, and a call that changed nothing saw a
// value on that path. A break is where they do not. That is an Eulerian path, as in Gibbons and
// Korach, "Testing Shared Memories", SIAM J. Comput. 26(4), 1997.
struct HistoryBreak {
  enum class Kind {
    read_too_often,  // more updates replaced the value than wrote it
    never_held,      // the value is not on the path
  };

  Kind kind;
  std::uint32_t cell;
  Value value;
  std::vector<std::uint32_t> steps;  // those that saw it; none if it is only the final value
};

std::optional<HistoryBreak> find_break(const Script& script, const Recording& recording);

// How often a thread of the first half replaced a value that one of the second half wrote, or the
// reverse. Values that were written more than once are left out.
int count_handovers(const Script& script, const Recording& recording);

}  // namespace atomicheck::detail
