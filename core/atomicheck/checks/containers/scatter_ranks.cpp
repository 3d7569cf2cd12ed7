// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/scatter_ranks.hpp"

#include <cmath>

#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

void use_scatter_rank(const ScatterRankKind& kind, ScatterStart start, Random& random,
                      Transcript& transcript) {
  ScatterRankUse use{start, {}, nullptr, 64, nullptr};
  std::size_t size = 1;
  for (int axis = 0; axis < kind.rank; ++axis) {
    const int fixed = kind.static_extents[axis];
    use.extents[axis] = fixed != 0 ? fixed : 1 + random.below(3);
    size *= use.extents[axis];
  }
  // Even the sum of an untouched cell of a copy changes a guard's sign.
  std::vector<double> cells(4 * size, -0.0);
  std::fill_n(cells.begin(), size, 1000.0);
  std::vector<double> wanted = cells;
  std::vector<AxisValues> indices(use.count);
  for (int item = 0; item < use.count; ++item) {
    std::size_t place = 0;
    for (int step = 0; step < kind.rank; ++step) {
      const int axis = kind.layout_left ? kind.rank - 1 - step : step;
      indices[item][axis] = random.below(use.extents[axis]);
      place = place * use.extents[axis] + indices[item][axis];
    }
    wanted[place] += item + 1;
  }
  constexpr std::array starts{"wraps a View", "is allocated", "is reallocated", "is resized"};
  transcript.call("// s ", starts.at(static_cast<std::size_t>(start)), " with extents (",
                  listed(use.extents, kind.rank), ')');
  transcript.call("s.access()(", listed(indices.front(), kind.rank), ") += 1;",
                  further(indices.size()));
  transcript.call("s.contribute_into(v);  // each cell of v was 1000");
  use.indices = indices.data();
  use.cells = cells.data();
  kind.use(use);
  for (std::size_t place = 0; place < cells.size(); ++place) {
    transcript.expect(cells[place], wanted[place], "v.data()[", place, ']');
    transcript.require(place < size || std::signbit(cells[place]), "v.data()[", place,
                       "], outside the View, was written");
  }
}

}  // namespace

void add_scatter_rank_check(Catalog& catalog, const Site& site, const ScatterRankKind& kind) {
  const ContainerChecks checks(
      catalog, site, "scatter_view_sum", Topic::accessor("ScatterView", {}), "double",
      text("duplicated/non_atomic/", kind.layout_left ? "left_" : "right_", kind.rank));
  checks.add("extents", [kind](const Site& /*site*/, const Effort& /*effort*/, Random& random) {
    constexpr int shapes = 24;
    for (int shape = 0; shape < shapes; ++shape) {
      Transcript transcript;
      use_scatter_rank(kind, static_cast<ScatterStart>(shape % (kind.resizes ? 4 : 3)), random,
                       transcript);
      if (transcript.failed()) return transcript.as_result();
    }
    return Result(Outcome::pass);
  });
}

}  // namespace atomicheck::detail::containers
