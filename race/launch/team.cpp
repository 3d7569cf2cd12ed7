// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Runs the threads of each team in turn, from barrier to barrier.

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "race/launch/fibers.hpp"
#include "race/launch/launch.hpp"
#include "race/launch/trial.hpp"
#include "race/memory/arena.hpp"
#include "race/report/process.hpp"
#include "race/report/settings.hpp"
#include "race/rules/accesses.hpp"
#include "race/rules/findings.hpp"
#include "race/rules/team_size.hpp"

namespace atomicheck::race {
namespace {

enum class State : std::uint8_t { runnable, at_barrier, ended };

struct Thread {
  State state = State::runnable;
  Position position;
  std::vector<Position> outer;    // of the nests that it is in
  std::size_t watched_depth = 0;  // of the last loop over lanes
  Collective collective;
  SiteId barrier = no_site;
};

std::size_t scratch_size(const TeamLaunch& launch, int level, int threads) {
  return launch.team_scratch[level] + threads * launch.thread_scratch[level] +
         (level == 0 ? launch.functor_scratch(launch.functor, threads) : 0);
}

class Team {
 public:
  void run(const TeamLaunch& launch, const TeamShape& shape, bool reversed, int stride) {
    // A kernel that takes more than it asked for gets it, and a finding in place of a crash.
    constexpr std::size_t spare_scratch = 64 << 20;
    launch_ = &launch;
    reversed_ = reversed;
    size_ = shape.size;
    started_ = 0;
    stride_ = stride;
    if (std::ssize(threads_) < size_) threads_.resize(size_);
    shared_ = {0, launch.league_size, 0, size_};
    for (const int level : {0, 1}) {
      running.scratch_size[level] = scratch_size(launch, level, size_);
      shared_.scratch_capacity[level] = running.scratch_size[level] + spare_scratch;
      shared_.scratch[level] = pointer_to(arena.scratch(level, shared_.scratch_capacity[level]));
    }
    start_values();
    LaunchScope::start(shape);
    if (begin_team()) fibers::run(size_, rank_, [this](int rank) { run_thread(rank); });
    join_values();
  }

  Thread& current() { return threads_[rank_]; }
  std::uint64_t next_vector_range() { return ++vector_ranges_; }

  void move() {
    finish_last_store();
    actors.move_to(current().position);
  }

  // Runs the others until this thread is runnable and has its turn.
  void give_way() {
    finish_last_store();
    const int own = rank_;
    int next = own;
    do {
      next = reversed_ ? (next == 0 ? size_ : next) - 1 : (next + 1 == size_ ? 0 : next + 1);
    } while (threads_[next].state != State::runnable && next != own);
    if (threads_[next].state != State::runnable) next = end_phase();
    rank_ = next;
    fibers::switch_to(next);
    actors.move_to(current().position);
  }

 private:
  int first_rank() const { return reversed_ ? size_ - 1 : 0; }
  void* value_of(int rank) const { return pointer_to(arena.values_start() + rank * value_stride_); }

  void start_values() {
    const Reduction& reduction = launch_->reduction;
    value_stride_ = (reduction.size + 127) / 128 * 128;
    trial::values_size = size_ * value_stride_;
    std::memset(pointer_to(arena.values(trial::values_size)), 0, trial::values_size);
    for (int rank = 0; rank < size_ && reduction.init != nullptr; ++rank)
      reduction.init(reduction.reducer, value_of(rank));
  }

  void join_values() const {
    const Reduction& reduction = launch_->reduction;
    for (int other = 1; other < size_ && reduction.init != nullptr; ++other) {
      void* const value = value_of(reversed_ ? size_ - other : other);
      trial::note_magnitudes(value, reduction.size);
      reduction.join(reduction.reducer, value_of(0), value);
    }
  }

  [[noreturn]] void run_thread(int rank) {
    actors.move_to(current().position);
    for (;;) {
      TeamThread thread = shared_;
      thread.rank = rank;
      call_checked([&] { launch_->body(launch_->functor, value_of(rank), thread); });
      current().state = State::ended;
      forget_lane_locals(rank);
      give_way();
    }
  }

  bool begin_team() {
    const int teams = launch_->league_size == 0 ? 0 : (launch_->league_size - 1) / stride_ + 1;
    if (started_ == teams) return false;
    shared_.league_rank = stride_ * (reversed_ ? teams - 1 - started_ : started_);
    ++started_;
    report_progress_of_long_launch();
    if (!launch_->in_order || started_ == 1) actors.begin_actor(shared_.league_rank);
    actors.begin_phase();
    for (int rank = 0; rank < size_; ++rank) {
      threads_[rank].state = State::runnable;
      threads_[rank].position = {.thread = rank};
      threads_[rank].outer.clear();
    }
    rank_ = first_rank();
    return true;
  }

  // No thread can run. Returns the one to go on with.
  int end_phase() {
    const auto team = std::span(threads_).first(size_);
    const auto waiter = std::ranges::find(team, State::at_barrier, &Thread::state);
    if (waiter == team.end()) {
      end_actor();
      if (!begin_team()) fibers::finish();
      return rank_;
    }
    values_.clear();
    for (const Thread& thread : team) {
      const bool has_come = thread.state == State::at_barrier;
      if (!has_come || thread.barrier != waiter->barrier) note_divergence(*waiter, thread);
      const bool takes_part = has_come && thread.collective.combine == waiter->collective.combine;
      values_.push_back(takes_part ? thread.collective.value : nullptr);
    }
    actors.begin_phase();
    combine(*waiter);
    int next = -1;
    for (Thread& thread : team) {
      if (thread.state != State::at_barrier) continue;
      thread.state = State::runnable;
      if (next < 0 || reversed_) next = thread.position.thread;
    }
    return next;
  }

  // In a phase of its own, since a scan may also add to a cell.
  void combine(const Thread& waiter) {
    const Collective& collective = waiter.collective;
    if (collective.combine == nullptr) return;
    if (reversed_ && collective.commutes) std::ranges::reverse(values_);
    // On the stack, where the kernel's code reads it unchecked.
    void* values[largest_team];
    std::ranges::copy(values_, values);
    for (const void* value : values_) trial::note_magnitudes(value, collective.size);
    actors.move_to({.thread = waiter.position.thread, .is_on_one_lane = true});
    call_checked([&] { collective.combine(collective.context, values, size_); });
    finish_last_store();
    actors.begin_phase();
  }

  void note_divergence(const Thread& waiter, const Thread& other) const {
    const bool has_ended = other.state == State::ended;
    Observation* const observation =
        findings.add(has_ended ? Rule::divergent_barrier : Rule::different_barriers,
                     has_ended ? no_site : other.barrier, waiter.barrier);
    if (observation == nullptr) return;
    observation->team = std::to_string(shared_.league_rank);
    observation->earlier.actor = {"thread", std::to_string(other.position.thread)};
    observation->later.actor = {"thread", std::to_string(waiter.position.thread)};
  }

  const TeamLaunch* launch_ = nullptr;
  bool reversed_ = false;
  int size_ = 0;
  int rank_ = 0;
  int started_ = 0;
  int stride_ = 1;
  std::size_t value_stride_ = 0;
  std::uint64_t vector_ranges_ = 0;
  TeamThread shared_;
  std::vector<Thread> threads_;
  std::vector<void*> values_;
};

Team& team = *new Team;

// A launch from inside a kernel is part of the actor that made it, and has teams of one.
void run_inside_kernel(const TeamLaunch& launch) {
  const Reduction& reduction = launch.reduction;
  const OwnMemory value = own_memory(reduction.size);
  const std::size_t sizes[] = {scratch_size(launch, 0, 1), scratch_size(launch, 1, 1)};
  const OwnMemory first = own_memory(sizes[0]);
  const OwnMemory second = own_memory(sizes[1]);
  if (reduction.init != nullptr) reduction.init(reduction.reducer, value.get());
  for (int rank = 0; rank < launch.league_size; ++rank) {
    launch.body(
        launch.functor, value.get(),
        {rank, launch.league_size, 0, 1, {first.get(), second.get()}, {sizes[0], sizes[1]}, false});
  }
  if (reduction.init != nullptr) reduction.finish(reduction.reducer, value.get(), reduction.result);
}

// At some size, the threads would have different numbers of iterations in which to reach it.
bool cannot_hold_a_barrier(const Position& position) {
  const TeamShape& shape = actors.shape();
  if (position.vector_range != 0 || position.is_on_one_lane) return shape.several_lanes;
  const bool is_in_range =
      position.nest == Nest::thread_range || position.nest == Nest::team_vector_range;
  return is_in_range && (shape.any_size || (position.end - position.begin) % shape.size != 0);
}

}  // namespace

void run_teams(const TeamLaunch& launch, const TeamShape& shape, bool reversed, int stride) {
  team.run(launch, shape, reversed, stride);
}

void run(const TeamLaunch& launch) {
  if (is_in_launch()) return run_inside_kernel(launch);
  if (overrides.team != nullptr) return std::exchange(overrides.team, nullptr)(launch);
  const LaunchScope scope(launch, reinterpret_cast<const void*>(launch.body));
  TeamShape shape{launch.team_size, launch.any_size, launch.several_lanes};
  if (launch.in_order) {
    shape = {launch.size_was_seen ? launch.team_size : 1, false, false};
  } else if (settings().has_gpu_teams) {
    shape = {shape.size == 1 ? automatic_team_size() : shape.size,
             shape.any_size || shape.size == 1, true};
  }
  running.kernel->has_teams_of_one = shape.size == 1 && !launch.in_order;

  const SizeComparison comparison(launch, shape);
  run_teams(launch, shape, false);
  comparison.report();
  const Reduction& reduction = launch.reduction;
  if (reduction.init != nullptr)
    reduction.finish(reduction.reducer, pointer_to(arena.values_start()), reduction.result);
}

int automatic_team_size() { return settings().team_size; }

void enter_nest(Nest nest, std::int64_t begin, std::int64_t end) {
  const Pause pause;
  Thread& thread = team.current();
  Position& position = thread.position;
  thread.outer.push_back(position);
  if (nest == Nest::vector_range) {
    position.vector_range = team.next_vector_range();
  } else if (nest == Nest::thread_single) {
    position.is_on_one_lane = true;
    team.move();
  } else {
    position.nest = nest;
    position.begin = position.index = begin;
    position.end = end;
    ++position.nest_number;
    if (nest == Nest::team_single) team.move();
  }
}

void watch_locals(const void* /*closure*/) {
  if (!actors.shape().several_lanes) return;
  Thread& thread = team.current();
  thread.watched_depth = thread.outer.size() + 1;
  begin_lane_loop();
}

void begin_nested_iteration(std::int64_t index) {
  Position& position = team.current().position;
  (position.vector_range != 0 ? position.lane : position.index) = index;
  finish_last_store();
  if (position.vector_range != 0 && actors.move_to_lane(index, position.vector_range)) return;
  const Pause pause;
  team.move();
}

void leave_nest() {
  const Pause pause;
  Thread& thread = team.current();
  if (thread.outer.size() == thread.watched_depth) {
    thread.watched_depth = 0;
    end_lane_loop();
  }
  Position& outer = thread.outer.back();
  outer.is_identified = thread.position.is_identified;
  outer.nest_number = thread.position.nest_number;
  thread.position = outer;
  thread.outer.pop_back();
  team.move();
}

void yield_thread() {
  const Pause pause;
  team.give_way();
}

void identify_thread() {
  if (actors.shape().size == 0 || actors.position().is_identified) return;
  const Pause pause;
  running.asked_for_rank = team.current().position.is_identified = true;
  team.move();
}

void team_collective(const Collective& collective) {
  const Pause pause;
  Thread& thread = team.current();
  thread.barrier = site_at(ATOMICHECK_CALLER, 0);
  if (cannot_hold_a_barrier(thread.position))
    add_finding_here(Rule::nested_barrier, thread.barrier, AccessKind::read);
  thread.collective = collective;
  thread.state = State::at_barrier;
  team.give_way();
}

}  // namespace atomicheck::race
