// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/call_sites/merged_updates.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "atomicheck/checks/call_sites/cases.hpp"

namespace atomicheck::detail::call_sites {
namespace {

// Searches for an order of the wavefronts that explains all values.
class WavefrontOrders {
 public:
  WavefrontOrders(const TypeModel& type, const UniformUpdates& updates, int width)
      : type_(type), updates_(updates) {
    std::map<int, Results> by_place;
    for (std::size_t at = 0; at < updates.callers.size(); ++at) {
      by_place[updates.callers[at] / width].push_back(
          keeps_result(updates.use) ? type.digest(updates.results[at]) : 0);
    }
    for (const auto& [place, results] : by_place) ++waiting_[results];
  }

  bool can_go_on_from(const Value& cell) {
    std::vector<int> counts;
    counts.reserve(waiting_.size());
    for (const auto& [results, count] : waiting_) counts.push_back(count);
    if (std::ranges::all_of(counts, [](int count) { return count == 0; }))
      return matches(type_, cell, updates_.left);
    if (!tried_.emplace(type_.digest(cell), counts).second) return false;
    for (auto& [results, count] : waiting_) {
      if (count == 0 || !come_from(results, cell)) continue;
      --count;
      if (can_go_on_from(after(cell, results.size()))) return true;
      ++count;
    }
    return false;
  }

 private:
  using Results = std::vector<std::uint64_t>;  // the digests of one wavefront's

  Value apply(Op op, const Value& cell, const Value& operand) const {
    return type_.effect({op, Form::discard}, cell, operand, {}).stored;
  }

  Value after(const Value& cell, std::size_t lanes) const {
    if (lanes == 0) return cell;
    return apply(updates_.op, cell, apply(Op::mul, updates_.operand, value_of(type_, lanes)));
  }

  bool come_from(const Results& results, const Value& cell) const {
    for (std::size_t lane = 0; keeps_result(updates_.use) && lane < results.size(); ++lane) {
      const Value old = after(cell, lane);
      const Value result =
          updates_.use == Use::old_value ? old : apply(updates_.op, old, updates_.operand);
      if (type_.digest(result) != results[lane]) return false;
    }
    return true;
  }

  const TypeModel& type_;
  const UniformUpdates& updates_;
  std::map<Results, int> waiting_;  // wavefronts with equal results can stand for each other
  std::set<std::pair<std::uint64_t, std::vector<int>>> tried_;
};

}  // namespace

bool are_merged(const TypeModel& type, const UniformUpdates& updates) {
  if (type.kind != Kind::real || (updates.op != Op::add && updates.op != Op::sub)) return false;
  return WavefrontOrders(type, updates, 64).can_go_on_from(updates.first) ||
         WavefrontOrders(type, updates, 32).can_go_on_from(updates.first);
}

}  // namespace atomicheck::detail::call_sites
