// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/plan/plan.hpp"

#include <algorithm>

namespace atomicheck::detail {
namespace {

constexpr int least_host_steps = 32;
constexpr int least_warps = 2;
constexpr int least_teams = 2;
constexpr int narrowest_warp = 32;
constexpr int least_device_steps = 3;
constexpr int steps_between_barriers = 128;

}  // namespace

RaceShape::RaceShape(const Target& tested, Call call_under_test, int level, Random& draws)
    : target(tested),
      type(tested.type),
      call(call_under_test),
      random(draws),
      on_device(tested.space->is_device()),
      threads(tested.threads()),
      steps(least_host_steps << (2 * level)) {
  if (on_device) {
    const int least = std::max(least_warps * std::max(tested.space->warp_size(), narrowest_warp),
                               least_teams * tested.conditions.teams.width());
    const int wanted = (tested.is_in_one_team() ? threads : least) << (2 * level);
    threads = std::min(threads, wanted);
    steps = least_device_steps * (wanted / threads);
  }
}

bool RaceShape::may_use(Call other) const {
  return other == call || (excluded_operations & bit_of(other.op)) == 0;
}

Call RaceShape::witness() const {
  if (may_use(exchange_call)) return exchange_call;
  for (const Call other : {compare_exchange_call, fetch_add_call, Call{Op::add, Form::op_fetch}}) {
    if (may_use(other) && target.subject.find(other) != nullptr && can_race(type, other))
      return other;
  }
  return exchange_call;
}

bool can_race(const TypeModel& type, Call call) {
  return call.form != Form::peek && call.op != Op::copy && !type.padding_may_decide(call.op);
}

std::string name_of(Layout layout) {
  switch (layout) {
    case Layout::one_cell: return "one cell";
    case Layout::adjacent: return "adjacent cells";
    case Layout::per_line: return "one cell per cache line";
    case Layout::random: return "random cells";
    default: return "some lanes of each warp";
  }
}

int stride_of(Layout layout, const TypeModel& type) {
  return layout == Layout::per_line ? static_cast<int>(UploadBuffer::whole_lines(type.size))
                                    : type.size;
}

int cells_of(Layout layout, const RaceShape& shape) {
  switch (layout) {
    case Layout::one_cell: return 1;
    case Layout::some_lanes: return 2;
    case Layout::random:
      return static_cast<int>(
          std::min<std::size_t>(shape.on_device ? std::min(shape.threads, 1024) : 8 * shape.threads,
                                shape.target.conditions.memory_limit / shape.type.size));
    default: return shape.on_device ? 16 : 4;
  }
}

ThreadGroups::ThreadGroups(const RaceShape& shape, int members, int steps_per_episode, bool apart)
    : shape_(shape),
      members_(members),
      steps_(steps_per_episode),
      groups_(shape.threads / members),
      // A meeting costs about as much as three contended steps.
      rows_(std::max(1, shape.steps / (steps_per_episode + (shape.on_device ? 1 : 3)))),
      apart_(apart) {
  // Planning and judging take one thread's time, however many race.
  if (!shape.on_device) rows_ = std::max(1, rows_ / groups_);
}

Script ThreadGroups::blank_script() const {
  return {shape_.type, groups_ * members_, rows_ * steps_};
}

int ThreadGroups::thread(int episode, int member) const {
  const int group = episode % groups_;
  return apart_ ? member * groups_ + group : group * members_ + member;
}

void ThreadGroups::add_barrier(Script& script, int episode) const {
  if (shape_.on_device) return;
  const std::uint16_t barrier = script.new_barrier();
  for (int member = 0; member < members_; ++member) {
    script.set_barrier(thread(episode, member) * script.steps_per_thread + position(episode),
                       barrier, members_);
  }
}

void add_episode(Script& script, const ThreadGroups& groups, int episode, int first_member,
                 std::uint32_t cell, std::span<const ThreadCalls> parts,
                 std::span<const std::uint64_t> sums) {
  std::vector<std::uint32_t> recorded;
  int member = first_member;
  for (const ThreadCalls& part : parts) {
    const int thread = groups.thread(episode, member++);
    int position = groups.position(episode);
    for (const Invocation& invocation : part) {
      const std::uint32_t step = script.set_step(thread, position++, cell, invocation);
      if (invocation.call.form != Form::discard) recorded.push_back(step);
    }
  }
  recorded.push_back(cell | Expectation::final_value);
  script.add_expectation(cell, recorded, script.allow(sums));
}

void keep_in_step(Script& script, const RaceShape& shape) {
  if (shape.on_device) return;
  for (int position = 0; position < script.steps_per_thread; position += steps_between_barriers) {
    const std::uint16_t barrier = script.new_barrier();
    for (int thread = 0; thread < script.threads; ++thread) {
      script.set_barrier(thread * script.steps_per_thread + position, barrier, script.threads);
    }
  }
}

}  // namespace atomicheck::detail
