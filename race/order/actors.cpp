// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/order/actors.hpp"

#include <algorithm>

namespace atomicheck::race {
namespace {

template <class Entry>
const Entry& last_up_to(const std::vector<Entry>& entries, Step step) {
  if (entries.back().step <= step) return entries.back();
  return *std::prev(std::ranges::upper_bound(entries, step, {}, &Entry::step));
}

// Every backend gives the first iteration to the first thread, and the same iteration of equal
// ranges to the same thread.
bool is_certainly_same_thread(const Position& a, const Position& b) {
  if (a.index == a.begin && b.index == b.begin) return true;
  return a.nest == b.nest && a.begin == b.begin && a.end == b.end && a.index == b.index;
}

}  // namespace

void Actors::begin_launch(const TeamShape& shape) {
  shape_ = shape;
  clock.launch = clock.actor = clock.phase = ++clock.now;
  starts_.clear();
  runs_.clear();
  position_ = {};
  const std::size_t threads = std::max(shape.size, 1);
  stretches_.resize(std::max(stretches_.size(), threads));
}

void Actors::resume_actor(std::int64_t index) {
  begin_actor(index);
  resumed_at_ = clock.actor;
}

void Actors::rename_actor(std::int64_t index) {
  if (--starts_.back().count == 0) starts_.pop_back();
  note_start(index);
  index_ = index;
}

void Actors::begin_phase() {
  clock.phase = ++clock.now;
  runs_.clear();
  for (int thread = 0; thread < shape_.size; ++thread) {
    std::shared_ptr<Stretches>& own = stretches_[thread];
    if (own.use_count() == 1) {
      own->clear();
    } else {
      own = std::make_shared<Stretches>();
    }
  }
}

void Actors::move_to(const Position& position) {
  ++clock.now;
  const bool is_next_iteration =
      !runs_.empty() && position.thread == position_.thread &&
      position.index == position_.index + shape_.size && position.nest != Nest::none &&
      position.nest_number == position_.nest_number && position_.nest != Nest::none &&
      position.vector_range == 0 && position_.vector_range == 0;
  if (!is_next_iteration) runs_.push_back({clock.now, position});
  if (position.thread != position_.thread || position.nest != position_.nest ||
      position.nest_number != position_.nest_number || position.index != position_.index)
    iteration_start_ = clock.now;
  if (position.vector_range != position_.vector_range) vector_start_ = clock.now;
  if (position.vector_range != position_.vector_range || position.lane != position_.lane)
    lane_start_ = clock.now;
  position_ = position;
  Stretches& own = *stretches_[position.thread];
  if (!own.empty() && own.back().second + 1 == clock.now) {
    own.back().second = clock.now;
  } else {
    own.emplace_back(clock.now, clock.now);
  }
}

void Actors::next_step() {
  if (shape_.size == 0) {
    ++clock.now;
  } else {
    move_to(position_);
  }
}

std::int64_t Actors::index_at(Step step) const {
  const Start& start = last_up_to(starts_, step);
  return start.index + std::min(static_cast<std::int64_t>(step - start.step), start.count - 1);
}

Position Actors::advanced(Position position, Step steps) const {
  if (position.vector_range != 0) {
    position.lane += static_cast<std::int64_t>(steps);
  } else if (position.nest != Nest::none) {
    position.index += static_cast<std::int64_t>(steps) * shape_.size;
  }
  return position;
}

Position Actors::position_at(Step step) const {
  const Run& run = last_up_to(runs_, step);
  return advanced(run.position, step - run.step);
}

Relation Actors::relation_in_team(Step step) const {
  const Run& run = last_up_to(runs_, step);
  const Position& own = position_;
  if (run.position.thread != own.thread) return Relation::other_thread;
  const Position other = advanced(run.position, step - run.step);
  if (own.vector_range != 0 && other.vector_range == own.vector_range)
    return other.lane == own.lane ? Relation::ordered : Relation::other_lane;
  if (own.nest == Nest::none || other.nest == Nest::none || is_certainly_same_thread(other, own))
    return Relation::ordered;

  // Two iterations fell on one thread here, and need not elsewhere.
  const bool spans_lanes =
      own.nest == Nest::team_vector_range || other.nest == Nest::team_vector_range;
  if (spans_lanes && shape_.several_lanes) return Relation::other_thread;
  if (own.is_identified) return Relation::ordered;
  if (shape_.size > 1) return Relation::other_thread;
  return spans_lanes && own.nest_number == other.nest_number ? Relation::other_lane
                                                             : Relation::ordered;
}

}  // namespace atomicheck::race
