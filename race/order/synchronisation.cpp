// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/order/synchronisation.hpp"

#include <algorithm>

namespace atomicheck::race {

bool Synchronisation::Point::follows(Step other) const {
  if (other > step) return false;
  if (other < phase || stretches == nullptr) return true;
  const auto next = std::ranges::upper_bound(*stretches, other, {}, &Stretches::value_type::first);
  return next != stretches->begin() && other <= std::prev(next)->second;
}

Synchronisation::Point Synchronisation::here() {
  Point point{clock.now, clock.phase, actors.shape().size > 1 ? actors.own_stretches() : nullptr};
  actors.next_step();  // what follows is not released
  return point;
}

bool Synchronisation::is_before_now(Step step, int thread) {
  return step < clock.phase || thread == actors.position().thread;
}

void Synchronisation::begin_launch() {
  if (objects_.empty()) return;
  releases_ = {};
  objects_ = {};
}

Synchronisation::Thread& Synchronisation::own_thread() {
  if (std::exchange(actor_, clock.actor) != clock.actor) {
    threads_.assign(std::max(actors.shape().size, 1), {});
    team_reads_.clear();
    team_fences_.clear();
  }
  if (std::exchange(phase_, clock.phase) != clock.phase) {
    for (Thread& thread : threads_) {
      team_reads_.insert(team_reads_.end(), thread.reads.begin(), thread.reads.end());
      thread.reads.clear();
      if (!thread.last_fence) continue;
      // A fence of a later phase follows all that one of an earlier phase does.
      if (!team_fences_.empty() && team_fences_.front().phase != thread.last_fence->phase)
        team_fences_.clear();
      team_fences_.push_back(*std::exchange(thread.last_fence, std::nullopt));
    }
  }
  return threads_[actors.position().thread];
}

void Synchronisation::fence(Order order) {
  Thread& thread = own_thread();
  if ((order & acquire) != 0) {
    for (const Read& read : std::exchange(thread.reads, {})) add_acquire(read);
    for (; thread.shared_acquired < team_reads_.size(); ++thread.shared_acquired)
      add_acquire(team_reads_[thread.shared_acquired]);
  }
  if ((order & release) == 0) return;
  fenced_actor_ = clock.actor;
  thread.last_fence = here();
}

void Synchronisation::observe(Address object, Order order) {
  if (!objects_.contains(object)) return;
  const Read read{object, ++time_};
  if ((order & acquire) != 0) return add_acquire(read);
  std::vector<Read>& reads = own_thread().reads;
  if (!reads.empty() && reads.back().object == object) reads.pop_back();
  reads.push_back(read);
}

void Synchronisation::add_acquire(const Read& read) {
  acquiring_actor_ = clock.actor;
  const Acquire own{actors.index(), read.time, clock.now, actors.position().thread};
  std::vector<Acquire>& acquires = objects_[read.object];
  // A loop that waits acquires again and again.
  if (!acquires.empty() && acquires.back().step == own.step && acquires.back().time < own.time)
    acquires.pop_back();
  acquires.push_back(own);
}

void Synchronisation::publish(Address object, Order order) {
  const auto add = [&](Point point) {
    std::vector<Release>& releases = releases_[actors.index()];
    if (!releases.empty() && releases.back().object == object &&
        releases.back().point.step == point.step)
      return;
    releases.push_back({object, ++time_, clock.now, std::move(point)});
    objects_[object];
  };
  if ((order & release) != 0) return add(here());
  if (const Thread& thread = own_thread(); thread.last_fence) return add(*thread.last_fence);
  for (const Point& point : team_fences_) add(point);
}

bool Synchronisation::has_released(Step step) const {
  const auto releases = releases_.find(actors.index_at(step));
  return releases != releases_.end() && step <= releases->second.back().point.step;
}

bool Synchronisation::is_acquired_here(const Release& released) const {
  const std::vector<Acquire>& acquires = objects_.at(released.object);
  for (auto own = acquires.rbegin(); own != acquires.rend() && own->step >= clock.actor; ++own) {
    if (own->time > released.time && is_before_now(own->step, own->thread)) return true;
  }
  return false;
}

bool Synchronisation::orders(Step step, bool thoroughly) const {
  if (!has_acquired()) return false;
  // A search from the step forwards, over the earliest time at which each object carries it.
  std::unordered_map<Address, Time> earliest;
  std::vector<const Release*> open;
  const auto reaches_here = [&](std::int64_t actor, Step from) {
    const auto found = releases_.find(actor);
    if (found == releases_.end()) return false;
    const std::vector<Release>& releases = found->second;
    return std::any_of(std::ranges::lower_bound(releases, from, {}, &Release::step), releases.end(),
                       [&](const Release& released) {
                         if (!released.point.follows(from)) return false;
                         if (thoroughly) open.push_back(&released);
                         return is_acquired_here(released);
                       });
  };
  if (reaches_here(actors.index_at(step), step)) return true;
  while (!open.empty()) {
    const Release& released = *open.back();
    open.pop_back();
    Time& known = earliest.try_emplace(released.object, time_ + 1).first->second;
    if (known <= released.time) continue;
    const Time until = std::exchange(known, released.time);
    for (const Acquire& next : objects_.at(released.object)) {
      if (next.time > released.time && next.time < until && reaches_here(next.actor, next.step))
        return true;
    }
  }
  return false;
}

}  // namespace atomicheck::race
