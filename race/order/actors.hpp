// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Who makes each access, and which accesses the shape of a launch leaves unordered. An actor is an
// iteration or a team. Within a team, a position tells threads, nested iterations and lanes apart.

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "atomicheck/race_check/runtime.hpp"
#include "race/memory/record.hpp"

namespace atomicheck::race {

struct Position {
  int thread = 0;
  // It has asked for its rank or the like, so it may use memory that it alone has.
  bool is_identified = false;
  bool is_on_one_lane = false;

  // The construct that divides work among the team's threads, if it is in one.
  Nest nest = Nest::none;
  std::uint32_t nest_number = 0;  // of those that this thread has entered
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t index = 0;

  std::uint64_t vector_range = 0;  // a number for each that is entered; 0 outside
  std::int64_t lane = 0;
};

struct TeamShape {
  int size = 0;  // 0 without teams
  bool any_size = false;
  bool several_lanes = false;
};

enum class Relation : std::uint8_t { ordered, other_actor, other_thread, other_lane };

// The steps of one thread in one phase, as the first and the last of each stretch.
using Stretches = std::vector<std::pair<Step, Step>>;

// The first steps of what is running. A phase ends at a barrier.
struct Clock {
  Step now = 1;
  Step phase = 1;
  Step actor = 1;
  Step launch = 1;
};
inline Clock clock;

class Actors {
 public:
  void begin_launch(const TeamShape& shape);
  void begin_actor(std::int64_t index) {
    clock.actor = clock.phase = ++clock.now;
    if (starts_.empty() || !starts_.back().is_followed_by(clock.now, index)) note_start(index);
    index_ = index;
  }
  // Goes on with an iteration that has waited while others ran.
  void resume_actor(std::int64_t index);
  void rename_actor(std::int64_t index);
  void begin_phase();
  // The position changes with each step, and only so.
  void move_to(const Position& position);
  // The same, more quickly, if that is only the next lane of this vector range.
  bool move_to_lane(std::int64_t lane, std::uint64_t vector_range) {
    if (position_.vector_range != vector_range || position_.lane + 1 != lane) return false;
    position_.lane = lane;
    lane_start_ = stretches_[position_.thread]->back().second = ++clock.now;
    return true;
  }
  void next_step();

  std::int64_t index() const { return index_; }
  std::int64_t index_at(Step step) const;
  const TeamShape& shape() const { return shape_; }
  const Position& position() const { return position_; }
  // In this phase.
  Position position_at(Step step) const;
  std::shared_ptr<const Stretches> own_stretches() const { return stretches_[position_.thread]; }

  // Of a step of this launch to the present one.
  Relation relation_to(Step step) const {
    if (step == clock.now) return Relation::ordered;
    if (step < clock.actor)
      return resumed_at_ == clock.actor && index_at(step) == index_ ? Relation::ordered
                                                                    : Relation::other_actor;
    if (step < clock.phase || shape_.size == 0) return Relation::ordered;
    if (step < iteration_start_) return relation_in_team(step);
    const bool is_earlier_lane =
        position_.vector_range != 0 && step >= vector_start_ && step < lane_start_;
    return is_earlier_lane ? Relation::other_lane : Relation::ordered;
  }

 private:
  // Actors that follow each other at even distances.
  struct Start {
    Step step;
    std::int64_t index;
    std::int64_t count;  // if more than one, each has one step
    bool is_followed_by(Step next_step, std::int64_t next_index) {
      const bool follows = next_step == step + count && next_index == index + count;
      count += follows ? 1 : 0;
      return follows;
    }
  };

  // Steps whose positions differ only in the innermost index.
  struct Run {
    Step step;
    Position position;
  };

  void note_start(std::int64_t index) { starts_.push_back({clock.now, index, 1}); }
  Position advanced(Position position, Step steps) const;
  Relation relation_in_team(Step step) const;

  TeamShape shape_;
  std::int64_t index_ = 0;
  Step resumed_at_ = 0;
  Position position_;
  // Since when the running thread has been in this nested iteration, vector range and lane.
  Step iteration_start_ = 0;
  Step vector_start_ = 0;
  Step lane_start_ = 0;
  std::vector<Start> starts_;
  std::vector<Run> runs_;
  std::vector<std::shared_ptr<Stretches>> stretches_;
};

inline Actors& actors = *new Actors;

}  // namespace atomicheck::race
