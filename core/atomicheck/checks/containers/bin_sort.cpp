// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/bin_sort.hpp"

#include <algorithm>
#include <numeric>

#include "atomicheck/checks/containers/ending.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

class BinSortRun {
 public:
  enum StepKind : int { create, sort, sort_other_range };

  BinSortRun(const Site& site, BinSortKind kind, MakeDriver<BinSortDriver> make)
      : site_(site), kind_(kind), sorter_(make()), keys_(site), values_(site) {}

  Transcript replay(const Sequence& sequence, Model model) {
    transcript_ = {};
    for (const SequenceStep& step : sequence) {
      if (transcript_.failed()) break;
      const auto [first, second, third, fourth] = step.arguments;
      Random random(fourth);
      if (step.kind == create) {
        const int count = (1 + first) % 65;
        const int begin = second % 2 == 0 || count == 0 ? 0 : second / 2 % count;
        const int end =
            second % 4 < 2 || count == 0 ? count : begin + 1 + random.below(count - begin);
        permute(random, count, begin, end, 1 + third % (kind_.axes == 1 ? 12 : 4));
      } else {
        const int places = problem_.count - (problem_.end - problem_.begin) + 1;
        sort_values(random, step.kind == sort ? problem_.begin : first % places,
                    1 + second % kind_.most_value_rank, model);
      }
    }
    return transcript_;
  }

  Transcript race(Random& random) {
    transcript_ = {};
    permute(random, site_.race_size(), 0, site_.race_size(), site_.on_host ? 8 : 512);
    return transcript_;
  }

  // All keys are in the first bin, so that wrong offsets of the others lead to no stray write.
  Result permute_again() {
    constexpr int count = 3;
    problem_ = {count, 0, count, {1}, {0}, {1}, false, false, false};
    start(std::vector<int>(count));
    sorter_->create_permute_vector(false);
    transcript_.call("sorter.create_permute_vector();");
    transcript_.call("sorter.create_permute_vector();");
    const int offset = read(sorter_->create_permute_vector(false).offsets, 2).back();
    transcript_.expect(offset, count, "get_bin_offsets()(1)");
    return offset == 2 * count ? transcript_.as_failure("doubles-offsets")
                               : transcript_.as_result();
  }

  // Kokkos aborts before it launches anything.
  Result misuse() {
    int* const keys = keys_.upload({0, 0});
    problem_ = {2, 0, 2, {-1}, {0}, {1}, false, true, true};
    transcript_.expect(ending_of([&] { sorter_->create(keys, problem_); }), Ending::aborts,
                       "the end of a constructor that is given no bins");
    problem_.bins = {1};
    start({0, 0});
    sorter_->create_permute_vector(false);
    const BinSortValues values{values_.upload({0, 0}), 1, {2, 1, 1}, 0, 1, true, true};
    transcript_.expect(ending_of([&] { sorter_->sort(values); }), Ending::aborts,
                       "the end of sorter.sort(space, values, 0, 1)");
    const BinSortValues empty{values.data, 1, {0, 1, 1}, 0, 0, true, true};
    if (kind_.ignores_empty_values) {
      transcript_.expect(ending_of([&] { sorter_->sort(empty); }), Ending::returns,
                         "the end of sorter.sort(space, empty_view, 0, 0)");
    }
    return transcript_.as_result();
  }

 private:
  void permute(Random& random, int count, int begin, int end, int most_bins) {
    const int axes = kind_.axes;
    problem_ = {count, begin, end, {}, {}, {}, random.one_in(2), false, random.one_in(2)};
    problem_.names_range = end - begin != count || random.one_in(2);
    // Powers of two, so that no key's bin depends on rounding.
    std::array<int, 3> widths{};
    for (int axis = 0; axis < axes; ++axis) {
      widths[axis] = 1 << random.below(4);
      const int bins = axes == 1 ? most_bins : 1 + random.below(most_bins);
      // BinOp1D gives each integer a bin if it has enough.
      const int range =
          axes == 1 && widths[axis] == 1 ? 1 + random.below(bins) : bins * widths[axis];
      problem_.bins[axis] = bins;
      problem_.lowest[axis] = 5 - random.below(25);
      problem_.highest[axis] = problem_.lowest[axis] + range;
    }
    // BinOp1D has a further bin for the highest key. For BinOp3D that key is out of range.
    const int top = axes == 1 ? 1 : 0;
    std::vector<int> keys(count * axes);
    std::vector<int> bin_of(count);
    for (int i = 0; i < count * axes; ++i) {
      const int axis = i % axes;
      const int above = random.below(problem_.highest[axis] - problem_.lowest[axis] + top);
      keys[i] = problem_.lowest[axis] + above;
      bin_of[i / axes] = bin_of[i / axes] * problem_.bins[axis] + above / widths[axis];
    }
    start(keys);
    transcript_.call("sorter.create_permute_vector(", problem_.on_instance ? "space" : "", ");");
    const BinSortTables tables = sorter_->create_permute_vector(problem_.on_instance);
    const auto& bins = problem_.bins;
    transcript_.expect(tables.bins, axes == 1 ? bins[0] + 1 : bins[0] * bins[1] * bins[2],
                       "get_bin_count().extent(0)");
    transcript_.expect(tables.offset_count, tables.bins, "get_bin_offsets().extent(0)");
    transcript_.expect(tables.places, end - begin, "get_permute_vector().extent(0)");
    if (transcript_.failed()) return;
    compare_bins(tables, bin_of);
    compare_order(tables, keys, bin_of);
  }

  void start(const std::vector<int>& keys) {
    const auto size = static_cast<int>(keys.size());
    const auto each = [&](const std::array<int, 3>& values) {
      return kind_.axes == 1 ? text(values[0]) : '{' + listed(values, 3) + '}';
    };
    transcript_.call("// keys holds ", listed(keys, std::min(size, 12)),
                     size > 12 ? text(" and so on, ", size, " in all") : "");
    transcript_.call("sorter = BinSort(", problem_.on_instance ? "space, " : "", "keys, ",
                     problem_.names_range ? text(problem_.begin, ", ", problem_.end, ", ") : "",
                     "BinOp", kind_.axes, "D(", each(problem_.bins), ", ", each(problem_.lowest),
                     ", ", each(problem_.highest), "), ", problem_.sorts_within_bins, ");");
    sorter_->create(keys_.upload(keys), problem_);
  }

  void compare_bins(const BinSortTables& tables, const std::vector<int>& bin_of) {
    std::vector<int> wanted_counts(tables.bins);
    for (int i = problem_.begin; i < problem_.end; ++i) ++wanted_counts[bin_of[i]];
    const std::vector<int> counts = read(tables.counts, tables.bins);
    const std::vector<int> offsets = read(tables.offsets, tables.bins);
    for (int bin = 0, offset = 0; bin < tables.bins; offset += wanted_counts[bin++]) {
      transcript_.expect(counts[bin], wanted_counts[bin], "get_bin_count()(", bin, ')');
      transcript_.expect(offsets[bin], offset, "get_bin_offsets()(", bin, ')');
    }
  }

  void compare_order(const BinSortTables& tables, const std::vector<int>& keys,
                     const std::vector<int>& bin_of) {
    permutation_ = read(tables.permutation, problem_.end - problem_.begin);
    std::vector<bool> is_used(problem_.count);
    std::array<int, 4> last_rank{-1};
    for (std::size_t place = 0; place < permutation_.size() && !transcript_.failed(); ++place) {
      const int from = permutation_[place];
      transcript_.require(from >= problem_.begin && from < problem_.end && !is_used[from],
                          "get_permute_vector()(", place, ") is ", from,
                          ", which is out of range or there twice");
      if (transcript_.failed()) return;
      is_used[from] = true;
      std::array<int, 4> rank{bin_of[from]};
      // Within a bin, BinOp3D puts the highest key first.
      for (int axis = 0; problem_.sorts_within_bins && axis < kind_.axes; ++axis)
        rank[1 + axis] = keys[from * kind_.axes + axis] * (kind_.axes == 1 ? 1 : -1);
      transcript_.require(rank >= last_rank, "key number ", from, " at place ", place,
                          " is out of order");
      last_rank = rank;
    }
  }

  void sort_values(Random& random, int begin, int rank, Model model) {
    const int length = problem_.end - problem_.begin;
    BinSortValues values{nullptr, rank, {problem_.count, 1, 1}, begin, begin + length, true, false};
    for (int axis = 1; axis < rank; ++axis) values.extents[axis] = 1 + random.below(4);
    values.names_range = begin != 0 || random.one_in(2);
    values.on_instance = random.one_in(2);
    transcript_.call("sorter.sort(", values.on_instance ? "space, " : "", "values",
                     values.names_range ? text(", ", begin, ", ", values.end) : "",
                     ");  // of extents (", listed(values.extents, rank),
                     "), whose data was 100, 101, and so on");
    const int row = values.extents[1] * values.extents[2];
    // One more row, which no sort may touch.
    std::vector<int> wanted((problem_.count + 1) * row);
    std::iota(wanted.begin(), wanted.end(), 100);
    values.data = values_.upload(wanted);
    sorter_->sort(values);
    const int written = model == Model::with_defect ? problem_.begin : begin;
    for (int i = 0; i < length; ++i) {
      std::iota(&wanted[(written + i) * row], &wanted[(written + i + 1) * row],
                100 + (begin + permutation_[i] - problem_.begin) * row);
    }
    const std::vector<int> got = values_.download();
    for (std::size_t i = 0; i < wanted.size(); ++i)
      transcript_.expect(got[i], wanted[i], "values.data()[", i, ']');
  }

  std::vector<int> read(const int* from, int count) const {
    std::vector<int> items(count);
    if (count != 0) site_.download(items.data(), from, count * sizeof(int));
    return items;
  }

  const Site& site_;
  BinSortKind kind_;
  std::unique_ptr<BinSortDriver> sorter_;
  Buffer<int> keys_;
  Buffer<int> values_;
  Transcript transcript_;
  BinSortProblem problem_{};
  std::vector<int> permutation_;
};

}  // namespace

void add_bin_sort_checks(Catalog& catalog, const Site& site, BinSortKind kind,
                         MakeDriver<BinSortDriver> make) {
  using Run = BinSortRun;
  const ContainerChecks checks(catalog, site, "bin_sort",
                               Topic::algorithm("BinSort", {Op::add, Op::inc}), "int",
                               kind.axes == 1 ? "" : "three_axes");
  if (kind.most_value_rank == 0) {
    checks.add_sequences<Run>("sequence", {{Run::create}, {Run::create}, 3}, kind, make);
    return;
  }
  SequencePlan plan{{Run::create}, {Run::create, Run::sort, Run::sort}, 4};
  checks.add_sequences<Run>("sequence", plan, kind, make);
  plan.kinds.insert(plan.kinds.end(), 2, Run::sort_other_range);
  plan.symptom = "writes-at-key-range";
  plan.example = {{Run::create, {3, 5}}, {Run::sort_other_range}};
  checks.add_sequences<Run>("other_range", plan, kind, make);
  checks.add_race("race", &Run::race, kind, make);
  checks.add_case("again", &Run::permute_again, kind, make);
  if (site.on_host) checks.add_case("misuse", &Run::misuse, kind, make);
}

}  // namespace atomicheck::detail::containers
