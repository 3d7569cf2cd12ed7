// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Nested ranges and singles. A team's iterations go to its threads in turn, as on a GPU.

#include <Kokkos_ExecPolicy.hpp>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "team_member.hpp"

namespace atomicheck::race {

// Tells the checker which part of a team runs the code, while it lives.
class NestScope {
 public:
  NestScope(const TeamThread& thread, Nest nest, std::int64_t begin = 0, std::int64_t end = 0)
      : is_checked_(thread.is_checked) {
    if (is_checked_) enter_nest(nest, begin, end);
  }
  ~NestScope() {
    if (is_checked_) leave_nest();
  }
  NestScope(const NestScope&) = delete;
  NestScope& operator=(const NestScope&) = delete;

  void begin_iteration(std::int64_t index) const {
    if (is_checked_) begin_nested_iteration(index);
  }

 private:
  bool is_checked_;
};

template <Nest nest, class Index, class Space>
struct NestedRange {
  using index_type = Index;
  static constexpr bool spans_lanes = nest != Nest::thread_range;
  static constexpr bool spans_team = nest != Nest::vector_range;

  const TeamMember<Space>& member;
  const Index start;
  const Index end;

  NestedRange(const TeamMember<Space>& team, Index count) : member(team), start(0), end(count) {}
  NestedRange(const TeamMember<Space>& team, Index first, Index last)
      : member(team), start(first), end(last) {}

  template <class Body>
  void for_own_iterations(const Body& body) const {
    const auto last = static_cast<std::int64_t>(end);
    const std::int64_t stride = spans_team ? member.thread().size : 1;
    const NestScope scope(member.thread(), nest, start, last);
    for (std::int64_t index =
             static_cast<std::int64_t>(start) + (spans_team ? member.thread().rank : 0);
         index < last; index += stride) {
      scope.begin_iteration(index);
      const auto own = static_cast<Index>(index);
      body(own);
    }
  }
};

// Keeps the threads in step, so that a kernel that lacks a barrier still computes what it should.
inline void keep_in_step(const TeamThread& thread) {
  if (thread.is_checked && thread.size > 1) yield_thread();
}

// Shows the checker a copy, so that the closure itself can stay in registers.
template <class Closure>
[[gnu::always_inline]] inline void watch_captures(const Closure& closure) {
  if constexpr (std::is_trivially_copy_constructible_v<Closure>) {
    const Closure copy = closure;
    watch_locals(&copy);
  } else {
    watch_locals(&closure);
  }
}

template <class Range, class Closure>
void nested_for(const Range& range, const Closure& closure) {
  if (Range::spans_lanes && range.member.thread().is_checked) watch_captures(closure);
  range.for_own_iterations(closure);
  if (Range::spans_team) keep_in_step(range.member.thread());
}

template <class Range, class Closure, class Joiner, class Value>
void nested_reduce(const Range& range, const Closure& closure, const Joiner& joiner,
                   Value& result) {
  using Space = typename std::remove_reference_t<decltype(range.member)>::execution_space;
  using Reducer =
      typename Kokkos::Impl::FunctorAnalysis<Kokkos::Impl::FunctorPatternInterface::REDUCE,
                                             Kokkos::TeamPolicy<Space>, Joiner, Value>::Reducer;
  using T = typename Reducer::value_type;
  const Reducer reducer(joiner);
  T value;
  reducer.init(&value);
  range.for_own_iterations([&](const auto& index) { closure(index, value); });
  if constexpr (Range::spans_team)
    range.member.join_all(value, [&](T& sum, const T& part) { reducer.join(&sum, &part); });
  reducer.final(&value);
  result = value;
}

template <class Range, class Closure, class Result>
void nested_reduce(const Range& range, const Closure& closure, Result&& result) {
  if constexpr (Kokkos::is_reducer<std::decay_t<Result>>::value) {
    nested_reduce(range, closure, result, result.reference());
  } else {
    nested_reduce(range, closure, closure, result);
  }
}

template <class Closure>
using ScanValue =
    typename Kokkos::Impl::FunctorAnalysis<Kokkos::Impl::FunctorPatternInterface::SCAN, void,
                                           Closure, void>::value_type;

// One round gives each thread one iteration.
template <class Range, class Closure, class T>
void team_scan(const Range& range, const Closure& closure, T& total) {
  const TeamThread& thread = range.member.thread();
  const auto end = static_cast<std::int64_t>(range.end);
  T sum = T();
  for (std::int64_t first = range.start; first < end; first += thread.size) {
    const std::int64_t index = first + thread.rank;
    T value = T();
    const auto call = [&](bool is_final) {
      if (index >= end) return;
      const NestScope scope(thread, Nest::thread_range, range.start, end);
      scope.begin_iteration(index);
      closure(static_cast<typename Range::index_type>(index), value, is_final);
    };
    call(false);
    range.member.exclusive_scan(value, sum);
    call(true);
    sum = value;
    range.member.team_broadcast(sum, thread.size - 1);
  }
  total = sum;
}

template <class Range, class Closure, class Result>
void vector_scan(const Range& range, const Closure& closure, Result&& result) {
  if constexpr (Kokkos::is_reducer<std::decay_t<Result>>::value) {
    typename std::decay_t<Result>::value_type value;
    result.init(value);
    range.for_own_iterations([&](const auto& index) { closure(index, value, true); });
    result.reference() = value;
  } else {
    auto value = std::decay_t<Result>();
    range.for_own_iterations([&](const auto& index) { closure(index, value, true); });
    result = value;
  }
}

// A GPU divides other dimensions among its threads than a host, so all points are unordered.
template <Nest nest, class Box>
auto flattened(const Box& box) {
  std::int64_t count = 1;
  for (const int extent : box.boundaries) count *= extent;
  return NestedRange<nest, std::int64_t, typename Box::ExecutionSpace>(box.team, count);
}

template <class Box, class Closure, std::size_t... dimensions, class... Value>
void call_at_point(const Box& box, const Closure& closure, std::int64_t index,
                   std::index_sequence<dimensions...>, Value&... value) {
  int point[sizeof...(dimensions)];
  for (int dimension = sizeof...(dimensions) - 1; dimension >= 0; --dimension) {
    point[dimension] = static_cast<int>(index % box.boundaries[dimension]);
    index /= box.boundaries[dimension];
  }
  closure(point[dimensions]..., value...);
}

}  // namespace atomicheck::race

namespace Kokkos {

#define ATOMICHECK_NESTED_RANGE(NAME, NEST)                                                        \
  template <class Index, class Space>                                                              \
  struct Impl::NAME##BoundariesStruct<Index, atomicheck::race::TeamMember<Space>>                  \
      : atomicheck::race::NestedRange<atomicheck::race::Nest::NEST, Index, Space> {                \
    using atomicheck::race::NestedRange<atomicheck::race::Nest::NEST, Index, Space>::NestedRange;  \
  };                                                                                               \
  template <class Index, class Space>                                                              \
  using Checked##NAME = Impl::NAME##BoundariesStruct<Index, atomicheck::race::TeamMember<Space>>;  \
  template <class Index, class Space>                                                              \
  Checked##NAME<Index, Space> NAME(const atomicheck::race::TeamMember<Space>& team, Index count) { \
    return {team, count};                                                                          \
  }                                                                                                \
  template <class First, class Last, class Space, class Index = std::common_type_t<First, Last>>   \
  Checked##NAME<Index, Space> NAME(const atomicheck::race::TeamMember<Space>& team, First first,   \
                                   Last last) {                                                    \
    return {team, static_cast<Index>(first), static_cast<Index>(last)};                            \
  }                                                                                                \
  template <class Index, class Space, class Closure>                                               \
  void parallel_for(const Checked##NAME<Index, Space>& range, const Closure& closure) {            \
    atomicheck::race::nested_for(range, closure);                                                  \
  }                                                                                                \
  template <class Index, class Space, class Closure, class Result>                                 \
  void parallel_reduce(const Checked##NAME<Index, Space>& range, const Closure& closure,           \
                       Result&& result) {                                                          \
    atomicheck::race::nested_reduce(range, closure, result);                                       \
  }

ATOMICHECK_NESTED_RANGE(TeamThreadRange, thread_range)
ATOMICHECK_NESTED_RANGE(TeamVectorRange, team_vector_range)
ATOMICHECK_NESTED_RANGE(ThreadVectorRange, vector_range)
#undef ATOMICHECK_NESTED_RANGE

#define ATOMICHECK_NESTED_BOX(NAME, NEST)                                              \
  template <class Rank, class Space, class Closure>                                    \
  void parallel_for(const NAME<Rank, atomicheck::race::TeamMember<Space>>& box,        \
                    const Closure& closure) {                                          \
    using namespace atomicheck::race;                                                  \
    nested_for(flattened<Nest::NEST>(box), [&](std::int64_t index) {                   \
      call_at_point(box, closure, index, std::make_index_sequence<Rank::rank>());      \
    });                                                                                \
  }                                                                                    \
  template <class Rank, class Space, class Closure, class T>                           \
  void parallel_reduce(const NAME<Rank, atomicheck::race::TeamMember<Space>>& box,     \
                       const Closure& closure, T& result) {                            \
    using namespace atomicheck::race;                                                  \
    const auto add = [&](std::int64_t index, T& sum) {                                 \
      call_at_point(box, closure, index, std::make_index_sequence<Rank::rank>(), sum); \
    };                                                                                 \
    nested_reduce(flattened<Nest::NEST>(box), add, result);                            \
  }

ATOMICHECK_NESTED_BOX(TeamThreadMDRange, thread_range)
ATOMICHECK_NESTED_BOX(TeamVectorMDRange, team_vector_range)
ATOMICHECK_NESTED_BOX(ThreadVectorMDRange, vector_range)
#undef ATOMICHECK_NESTED_BOX

template <class Index, class Space, class Closure, class T>
void parallel_scan(const CheckedTeamThreadRange<Index, Space>& range, const Closure& closure,
                   T& total) {
  atomicheck::race::team_scan(range, closure, total);
}

template <class Index, class Space, class Closure>
void parallel_scan(const CheckedTeamThreadRange<Index, Space>& range, const Closure& closure) {
  atomicheck::race::ScanValue<Closure> total;
  atomicheck::race::team_scan(range, closure, total);
}

template <class Index, class Space, class Closure, class T>
std::enable_if_t<!is_reducer<T>::value> parallel_scan(
    const CheckedThreadVectorRange<Index, Space>& range, const Closure& closure, T& total) {
  atomicheck::race::vector_scan(range, closure, total);
}

template <class Index, class Space, class Closure, class Reducer>
std::enable_if_t<is_reducer<Reducer>::value> parallel_scan(
    const CheckedThreadVectorRange<Index, Space>& range, const Closure& closure,
    const Reducer& reducer) {
  atomicheck::race::vector_scan(range, closure, reducer);
}

template <class Index, class Space, class Closure>
void parallel_scan(const CheckedThreadVectorRange<Index, Space>& range, const Closure& closure) {
  atomicheck::race::vector_scan(range, closure, atomicheck::race::ScanValue<Closure>());
}

template <class Space>
Impl::ThreadSingleStruct<atomicheck::race::TeamMember<Space>> PerTeam(
    const atomicheck::race::TeamMember<Space>& team) {
  return {team};
}

template <class Space>
Impl::VectorSingleStruct<atomicheck::race::TeamMember<Space>> PerThread(
    const atomicheck::race::TeamMember<Space>& team) {
  return {team};
}

template <class Space, class Closure, class... Value>
void single(const Impl::ThreadSingleStruct<atomicheck::race::TeamMember<Space>>& per_team,
            const Closure& closure, Value&... value) {
  const atomicheck::race::TeamThread& thread = per_team.team_member.thread();
  if (thread.rank == 0) {
    const atomicheck::race::NestScope scope(thread, atomicheck::race::Nest::team_single);
    closure(value...);
  }
  (per_team.team_member.team_broadcast(value, 0), ...);
}

template <class Space, class Closure, class... Value>
void single(const Impl::VectorSingleStruct<atomicheck::race::TeamMember<Space>>& per_thread,
            const Closure& closure, Value&... value) {
  const atomicheck::race::NestScope scope(per_thread.team_member.thread(),
                                          atomicheck::race::Nest::thread_single);
  closure(value...);
}

}  // namespace Kokkos
