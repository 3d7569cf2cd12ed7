// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/bin_sort.hpp"

#include <algorithm>
#include <numeric>

#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

class BinSortRun {
 public:
  enum StepKind : int { create, sort, sort_other_range };

  BinSortRun(const Site& site, MakeDriver<BinSortDriver> make)
      : site_(site), sorter_(make()), keys_(site), values_(site) {}

  Transcript replay(const Sequence& sequence, Model model) {
    transcript_ = {};
    for (const SequenceStep& step : sequence) {
      if (transcript_.failed()) break;
      const auto [first, second, third, fourth] = step.arguments;
      if (step.kind == create) {
        Random random(fourth);
        const int count = 1 + first % 64;
        const int begin = second % 2 == 0 ? 0 : second / 2 % count;
        const int end = second % 4 < 2 ? count : begin + 1 + random.below(count - begin);
        permute(random, count, begin, end, 1 + third % 12);
      } else {
        const int places = problem_.count - (problem_.end - problem_.begin) + 1;
        sort_values(step.kind == sort ? problem_.begin : first % places, model);
      }
    }
    return transcript_;
  }

  Transcript race(Random& random) {
    transcript_ = {};
    permute(random, site_.race_size(), 0, site_.race_size(), site_.on_host ? 8 : 512);
    return transcript_;
  }

 private:
  void permute(Random& random, int count, int begin, int end, int bins) {
    // A power of two, so that no key's bin depends on rounding. The highest key has a bin of its
    // own.
    const int width = 1 << random.below(4);
    const int lowest = -random.below(20);
    problem_ = {count, begin, end, bins, lowest, lowest + bins * width, random.one_in(2)};
    std::vector<int> keys(count);
    for (int& key : keys) key = lowest + random.below(bins * width + 1);
    transcript_.call("// keys holds ", listed(keys, std::min(count, 12)),
                     count > 12 ? text(" and so on, ", count, " in all") : "");
    transcript_.call("sorter = BinSort(keys, ", begin, ", ", end, ", BinOp1D(", bins, ", ", lowest,
                     ", ", problem_.highest, "), ", problem_.sorts_within_bins, ");");
    transcript_.call("sorter.create_permute_vector();");
    const BinSortTables tables = sorter_->create_permute_vector(keys_.upload(keys), problem_);

    std::vector<int> wanted_counts(bins + 1);
    for (int i = begin; i < end; ++i) ++wanted_counts[(keys[i] - lowest) / width];
    const std::vector<int> counts = read(tables.counts, bins + 1);
    const std::vector<int> offsets = read(tables.offsets, bins + 1);
    for (int bin = 0, offset = 0; bin <= bins; offset += wanted_counts[bin++]) {
      transcript_.expect(counts[bin], wanted_counts[bin], "get_bin_count()(", bin, ')');
      transcript_.expect(offsets[bin], offset, "get_bin_offsets()(", bin, ')');
    }
    permutation_ = read(tables.permutation, end - begin);
    std::vector<bool> is_used(count);
    int last_rank = 0;
    for (std::size_t place = 0; place < permutation_.size() && !transcript_.failed(); ++place) {
      const int from = permutation_[place];
      transcript_.require(from >= begin && from < end && !is_used[from], "get_permute_vector()(",
                          place, ") is ", from, ", which is out of range or there twice");
      if (transcript_.failed()) return;
      is_used[from] = true;
      const int rank = (keys[from] - lowest) / (problem_.sorts_within_bins ? 1 : width);
      transcript_.require(rank >= last_rank, "key ", keys[from], " at place ", place,
                          " is out of order");
      last_rank = rank;
    }
  }

  void sort_values(int begin, Model model) {
    const int length = problem_.end - problem_.begin;
    transcript_.call("sorter.sort(values, ", begin, ", ", begin + length,
                     ");  // values(i) was 100 + i");
    std::vector<int> wanted(problem_.count);
    std::iota(wanted.begin(), wanted.end(), 100);
    sorter_->sort(values_.upload(wanted), problem_.count, begin, begin + length);
    const int written = model == Model::with_defect ? problem_.begin : begin;
    for (int i = 0; i < length; ++i)
      wanted[written + i] = 100 + begin + permutation_[i] - problem_.begin;
    const std::vector<int> got = values_.download();
    for (int i = 0; i < problem_.count; ++i)
      transcript_.expect(got[i], wanted[i], "values(", i, ')');
  }

  std::vector<int> read(const int* from, int count) const {
    std::vector<int> items(count);
    site_.download(items.data(), from, count * sizeof(int));
    return items;
  }

  const Site& site_;
  std::unique_ptr<BinSortDriver> sorter_;
  Buffer<int> keys_;
  Buffer<int> values_;
  Transcript transcript_;
  BinSortProblem problem_{};
  std::vector<int> permutation_;
};

}  // namespace

void add_bin_sort_checks(Catalog& catalog, const Site& site, MakeDriver<BinSortDriver> make) {
  using Run = BinSortRun;
  const ContainerChecks checks(catalog, site, "bin_sort",
                               Topic::algorithm("BinSort", {Op::add, Op::inc}), "int");
  SequencePlan plan{{Run::create}, {Run::create, Run::sort, Run::sort}, 4};
  checks.add_sequences<Run>("sequence", plan, make);
  plan.kinds.insert(plan.kinds.end(), 2, Run::sort_other_range);
  plan.symptom = "writes-at-key-range";
  plan.example = {{Run::create, {3, 5}}, {Run::sort_other_range}};
  checks.add_sequences<Run>("other_range", plan, make);
  checks.add_race("race", &Run::race, make);
}

}  // namespace atomicheck::detail::containers
