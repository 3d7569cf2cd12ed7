// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The handle that a team's thread gets. Each thread is a fiber, so a team can have any size on one
// core.

#include <Kokkos_Parallel.hpp>
#include <Kokkos_ScratchSpace.hpp>
#include <type_traits>

#include "runtime.hpp"

namespace atomicheck::race {

template <class Space>
class TeamMember {
 public:
  using execution_space = Space;
  using scratch_memory_space = typename Space::scratch_memory_space;
  using team_handle = TeamMember;

  explicit TeamMember(const TeamThread& thread)
      : scratch_(thread.scratch[0], thread.scratch_capacity[0], thread.scratch[1],
                 thread.scratch_capacity[1]),
        thread_(thread) {}

  int league_rank() const noexcept { return thread_.league_rank; }
  int league_size() const noexcept { return thread_.league_size; }
  int team_size() const noexcept { return thread_.size; }
  int team_rank() const noexcept {
    if (thread_.is_checked) identify_thread();
    return thread_.rank;
  }

  const scratch_memory_space& team_shmem() const { return team_scratch(0); }
  const scratch_memory_space& team_scratch(int level) const {
    return scratch_.set_team_thread_mode(level, 1, 0);
  }
  const scratch_memory_space& thread_scratch(int level) const {
    return scratch_.set_team_thread_mode(level, team_size(), team_rank());
  }

  void team_barrier() const noexcept {
    if (thread_.is_checked) team_collective({});
  }

  template <class T>
  void team_broadcast(T& value, int source) const noexcept {
    collect(value, false, [source](void* const* values, int count) {
      for (int rank = 0; rank < count && values[source] != nullptr; ++rank) {
        if (values[rank] != nullptr && rank != source) at<T>(values, rank) = at<T>(values, source);
      }
    });
  }

  template <class Closure, class T>
  void team_broadcast(const Closure& closure, T& value, int source) const noexcept {
    if (team_rank() == source) closure(value);
    team_broadcast(value, source);
  }

  template <class Reducer>
  std::enable_if_t<Kokkos::is_reducer<Reducer>::value> team_reduce(
      const Reducer& reducer) const noexcept {
    team_reduce(reducer, reducer.reference());
  }

  template <class Reducer>
  std::enable_if_t<Kokkos::is_reducer<Reducer>::value> team_reduce(
      const Reducer& reducer, typename Reducer::value_type value) const noexcept {
    using T = typename Reducer::value_type;
    join_all(value, [&reducer](T& sum, const T& part) { reducer.join(sum, part); });
    reducer.reference() = value;
  }

  template <class T>
  T team_scan(const T& value, T* const total = nullptr) const noexcept {
    (void)team_rank();
    T prefix = value;
    collect(prefix, false, [total](void* const* values, int count) {
      T sum = scan<T>(values, count, T());
      if (total == nullptr) return;
      sum = Kokkos::atomic_fetch_add(total, sum);
      for (int rank = 0; rank < count; ++rank) {
        if (values[rank] != nullptr) at<T>(values, rank) += sum;
      }
    });
    return prefix;
  }

  // The rest is for nested.hpp.

  const TeamThread& thread() const { return thread_; }

  template <class T, class Join>
  void join_all(T& value, const Join& join) const {
    collect(value, true, [&join](void* const* values, int count) {
      int first = 0;
      while (values[first] == nullptr) ++first;
      for (int rank = first + 1; rank < count; ++rank) {
        if (values[rank] != nullptr) join(at<T>(values, first), at<T>(values, rank));
      }
      for (int rank = first + 1; rank < count; ++rank) {
        if (values[rank] != nullptr) at<T>(values, rank) = at<T>(values, first);
      }
    });
  }

  template <class T>
  void exclusive_scan(T& value, const T& start) const {
    collect(value, false, [&start](void* const* values, int count) { scan(values, count, start); });
  }

 private:
  template <class T>
  static T& at(void* const* values, int rank) {
    return *static_cast<T*>(values[rank]);
  }

  template <class T>
  static T scan(void* const* values, int count, T sum) {
    for (int rank = 0; rank < count; ++rank) {
      if (values[rank] == nullptr) continue;
      const T own = at<T>(values, rank);
      at<T>(values, rank) = sum;
      sum += own;
    }
    return sum;
  }

  // Works on a copy, so that each thread itself makes the accesses to its own value.
  template <class T, class Combine>
  void collect(T& value, bool commutes, const Combine& combine) const {
    T copy = value;
    void* const own = &copy;
    if (thread_.is_checked) {
      const auto call = [](const void* context, void* const* values, int count) {
        (*static_cast<const Combine*>(context))(values, count);
      };
      team_collective({call, &combine, own, sizeof(T), commutes});
    } else {
      combine(&own, 1);
    }
    value = copy;
  }

  scratch_memory_space scratch_;
  TeamThread thread_;
};

}  // namespace atomicheck::race
