// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// All threads make the same call on one cell. In whatever order they come, the cell then takes the
// same values, so the results are known exactly, even where sums round.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"
#include "atomicheck/checks/call_sites/merged_updates.hpp"
#include "atomicheck/engine/evidence.hpp"

namespace atomicheck::detail::call_sites {
namespace {

constexpr std::uint64_t all_lanes = ~std::uint64_t{0};

// More than two of a device's largest blocks, with a last warp that is not full.
constexpr int many_threads = 2085;

// The cell's first value, and the operand.
std::vector<std::array<long double, 2>> uniform_inputs(const TypeModel& type) {
  std::vector<std::array<long double, 2>> inputs{{0, 1}, {5, -3}, {7, 0}, {-100, 0x10001}};
  if (!type.component.is_real) {
    inputs.insert(inputs.end(), {{0x1p32L - 20, 1}, {3, 0x1p32L + 1}, {0x5a5a, -0x1p31L}});
  } else if (type.relaxed_maths) {
    inputs.pop_back();  // a compiler may merge sums, so none may round
  } else {
    const long double infinity = std::numeric_limits<long double>::infinity();
    const long double last_integer = std::ldexp(1.0L, type.component.digits);
    const long double huge = std::ldexp(1.0L, type.component.max_exponent - 2);
    inputs.insert(inputs.end(), {{5, infinity},
                                 {5, -infinity},
                                 {infinity, 1},
                                 {-0.0L, -0.0L},
                                 {0, 0.1L},
                                 {last_integer - 9, 1},
                                 {1, 0.5L / last_integer},
                                 {-huge, huge}});
  }
  return inputs;
}

// A result that the cell's values do not account for, if there is one.
std::string unaccounted(const char* kind, const TypeModel& type, std::span<const Value> held,
                        const std::vector<Value>& results) {
  std::vector<std::uint64_t> want;
  std::vector<std::pair<std::uint64_t, const Value*>> got;
  want.reserve(held.size());
  got.reserve(results.size());
  for (const Value& value : held) want.push_back(type.digest(value));
  for (const Value& result : results) got.emplace_back(type.digest(result), &result);
  std::sort(want.begin(), want.end());
  std::sort(got.begin(), got.end());
  auto next = want.begin();
  for (const auto& [digest, result] : got) {
    next = std::lower_bound(next, want.end(), digest);
    if (next == want.end() || *next != digest) {
      return std::string("\nmore threads got ") + type.text_with_bits(*result) + " as the " + kind +
             " value than one call after another would give it to";
    }
    ++next;
  }
  return {};
}

struct UniformCalls {
  Site site;
  Op op;
  unsigned uses;
  const TypeModel* type;
  int threads;
  const char* spelling;  // if it is not a function of Kokkos

  // Returns the threads' slots; none if the case has no promised result.
  std::vector<RawSlot> run(const Value& first, const Value& operand, std::uint64_t lanes,
                           Mismatches& wrong) const {
    std::vector<int> callers;
    std::vector<Value> held{first};
    held.reserve(threads + 1);
    for (int thread = 0; thread < threads; ++thread) {
      if ((lanes >> thread % 64 & 1) == 0) continue;
      if (!is_promised(*type, op, {held.back(), operand, {}})) return {};
      callers.push_back(thread);
      held.push_back(type->effect({op, Form::discard}, held.back(), operand, {}).stored);
    }
    std::vector<RawSlot> slots(use_count + threads, {{*type, first}, {}, {}, {}});
    site.run(slots, threads, {.operand = operand.as<std::uint64_t>(), .lanes = lanes});

    for (const Use use : {Use::none, Use::old_value, Use::new_value}) {
      if (!contains(uses, use)) continue;
      const Value left = slots[static_cast<int>(use)].cell.value();
      std::string complaint = difference("left", *type, held.back(), left);
      std::vector<Value> results;
      if (keeps_result(use)) {
        const bool old = use == Use::old_value;
        results.reserve(callers.size());
        for (const int thread : callers) {
          const RawSlot& slot = slots[use_count + thread];
          results.push_back((old ? slot.returned : slot.expected).value());
        }
        complaint += unaccounted(old ? "old" : "new", *type,
                                 std::span(held).subspan(old ? 0 : 1, callers.size()), results);
      }
      wrong.count(complaint.empty() ||
                  (site.space->is_device() &&
                   are_merged(*type, {op, use, first, operand, left, callers, results})));
      if (complaint.empty()) continue;
      wrong.add((spelling != nullptr ? spelling : spelling_of(op, use, type->text(operand))) +
                    " in " + std::to_string(callers.size()) +
                    " threads, from cell = " + type->text(first),
                complaint);
    }
    slots.erase(slots.begin(), slots.begin() + use_count);
    return slots;
  }
};

// A thread's first call fails because it guesses 0. A second failure shows that another thread
// updated the cell between two of its calls.
Result check_weak_loop(const UniformCalls& calls, Effort effort) {
  const TypeModel& type = *calls.type;
  Space& space = *calls.site.space;
  if (space.usable_threads() < 2) effort.race_time = effort.evidence_timeout = {};
  if (!space.why_no_race().empty()) effort.evidence = 0;
  const Rounds rounds = run_until_evidence(space, effort, [&](const Round& /*round*/) {
    Mismatches wrong;
    RoundOutcome outcome;
    for (const RawSlot& slot : calls.run(value_of(type, 0), value_of(type, 1), all_lanes, wrong)) {
      outcome.evidence += type.same(slot.expected.value(), Value()) ? 0 : 1;
    }
    const Result result = wrong.result();
    if (result.outcome == Outcome::fail) outcome.failure = failure("race", result.message);
    return outcome;
  });
  Result result = rounds.result("the threads hardly met: one overtook another's loop");
  result.evidence = {{"launches", rounds.count}, {"retries", rounds.total.evidence}};
  return result;
}

}  // namespace

void add_uniform(const Registration& to, Op op, unsigned uses, const TypeModel& type) {
  const int threads = to.site.in_scratch           ? scratch_team_size - 27
                      : to.site.space->is_device() ? many_threads
                                                   : 67;
  const UniformCalls calls{to.site, op, uses, &type, threads, nullptr};
  const char* variant = to.site.in_scratch ? "uniform/scratch0" : "uniform";
  to.add("kokkos", op, type, variant, [calls, &type](const Effort& /*effort*/, Random& random) {
    Mismatches wrong("merges-wavefront");
    for (const auto& [first, operand] : uniform_inputs(type)) {
      calls.run(value_of(type, first), value_of(type, operand), all_lanes, wrong);
      if (!calls.site.space->is_device()) continue;
      // Some lanes of each warp, and not its first.
      calls.run(value_of(type, first), value_of(type, operand), (random.next() | 1) << 1, wrong);
    }
    return wrong.result();
  });
}

void add_weak_loop(const Registration& to, const TypeModel& type) {
  const UniformCalls calls{
      to.site, Op::add,      use_set<Use::old_value>,
      &type,   many_threads, "adding 1 in a loop around desul::atomic_compare_exchange_weak"};
  to.add("desul", {"compare_exchange_weak", Op::compare_exchange}, type, "loop",
         [calls](const Effort& effort, Random& /*random*/) {
           return check_weak_loop(calls, effort);
         })
      .concurrent = to.site.space->why_no_race().empty();
}

}  // namespace atomicheck::detail::call_sites
