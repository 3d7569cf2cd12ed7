// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The order that fences, and atomics that release and acquire, add between actors. Only what they
// do is kept, so a launch without them costs nothing here.

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "race/order/actors.hpp"

namespace atomicheck::race {

class Synchronisation {
 public:
  void begin_launch();

  void fence(Order order);
  // The two sides of an atomic, or of a lock or token.
  void read(Address object, Order order) {
    if (!objects_.empty()) observe(object, order);
  }
  void write(Address object, Order order) {
    if ((order & release) != 0 || fenced_actor_ == clock.actor) publish(object, order);
  }

  bool is_used() const { return !objects_.empty(); }
  bool has_fenced() const { return fenced_actor_ == clock.actor; }
  bool has_released(Step step) const;
  bool has_acquired() const { return acquiring_actor_ == clock.actor; }
  // Whether the step is ordered before the present one. Without `thoroughly`, only if its actor
  // released what this one acquired.
  bool orders(Step step, bool thoroughly) const;

 private:
  using Time = std::uint64_t;

  // A place in an actor, with all of that actor that is ordered before it.
  struct Point {
    Step step = 0;
    Step phase = 0;
    std::shared_ptr<const Stretches> stretches;  // null without teams
    bool follows(Step other) const;
  };

  struct Release {
    Address object;
    Time time;
    Step step;  // of the atomic, which may come after the fence
    Point point;
  };

  struct Acquire {
    std::int64_t actor;
    Time time;  // of the read, which may come before the fence
    Step step;
    int thread;
  };

  struct Read {
    Address object;
    Time time;
  };

  // What the running actor's fences have to do with its relaxed atomics.
  struct Thread {
    std::optional<Point> last_fence;
    std::vector<Read> reads;          // of this phase, since its last fence
    std::size_t shared_acquired = 0;  // of the team's reads
  };

  static Point here();
  static bool is_before_now(Step step, int thread);
  Thread& own_thread();
  void observe(Address object, Order order);
  void publish(Address object, Order order);
  void add_acquire(const Read& read);
  bool is_acquired_here(const Release& released) const;

  Time time_ = 0;
  std::unordered_map<std::int64_t, std::vector<Release>> releases_;  // by actor
  // Each object that was released, and who has acquired it since.
  std::unordered_map<Address, std::vector<Acquire>> objects_;

  Step fenced_actor_ = 0;
  Step acquiring_actor_ = 0;
  Step actor_ = 0;
  Step phase_ = 0;
  std::vector<Thread> threads_;
  // Of earlier phases, which all threads follow.
  std::vector<Read> team_reads_;
  std::vector<Point> team_fences_;
};

inline Synchronisation& synchronisation = *new Synchronisation;

}  // namespace atomicheck::race
