// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A duplicated ScatterView spells out each axis of its copies, so every rank is a path of its own.
// These checks take the ranks and static extents that the models of scatter.hpp lack.

#include <array>
#include <cstdint>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

inline constexpr int most_scatter_axes = 7;
using AxisValues = std::array<int, most_scatter_axes>;

enum class ScatterStart : std::uint8_t { wrap, allocate, realloc, resize };

// Starts a ScatterView, adds i + 1 at indices[i] in one kernel, and contributes to `cells`.
struct ScatterRankUse {
  ScatterStart start;
  AxisValues extents;
  const AxisValues* indices;
  int count;
  double* cells;
};

struct ScatterRankKind {
  int rank;
  bool layout_left;
  bool resizes;               // which takes seconds to compile
  AxisValues static_extents;  // 0 for one that is dynamic
  void (*use)(const ScatterRankUse&);
};

void add_scatter_rank_check(Catalog& catalog, const Site& site, const ScatterRankKind& kind);

}  // namespace atomicheck::detail::containers
