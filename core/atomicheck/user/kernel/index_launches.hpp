// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Range and multidimensional policies.

#include <Kokkos_Core.hpp>
#include <utility>

#include "atomicheck/user/kernel/prepared_kernel.hpp"
#include "atomicheck/user/kernel/thread_pairs.hpp"

namespace atomicheck::detail {

// Numbers the points of a box, with the last index running fastest.
template <int rank>
struct Box {
  std::int64_t lower[rank];
  std::int64_t extent[rank];
  std::int64_t stride[rank];

  KOKKOS_FUNCTION std::int64_t index(std::int64_t iteration, int dimension) const {
    if constexpr (rank > 1) iteration = iteration / stride[dimension] % extent[dimension];
    return lower[dimension] + iteration;
  }

  std::int64_t size() const { return extent[0] > 0 ? extent[0] * stride[0] : 0; }
};

template <class Policy>
auto box_of(const Policy& policy) {
  if constexpr (requires { policy.begin(); }) {
    const auto begin = static_cast<std::int64_t>(policy.begin());
    return Box<1>{{begin}, {static_cast<std::int64_t>(policy.end()) - begin}, {1}};
  } else {
    Box<Policy::rank> box{};
    std::int64_t stride = 1;
    for (int dimension = Policy::rank - 1; dimension >= 0; --dimension) {
      box.lower[dimension] = policy.m_lower[dimension];
      box.extent[dimension] = policy.m_upper[dimension] - policy.m_lower[dimension];
      box.stride[dimension] = stride;
      stride *= box.extent[dimension] > 0 ? box.extent[dimension] : 0;
    }
    return box;
  }
}

template <class Policy, class Functor, int rank, int... dimensions>
KOKKOS_FORCEINLINE_FUNCTION void call_at(const Functor& functor, const Box<rank>& box,
                                         std::int64_t iteration,
                                         std::integer_sequence<int, dimensions...> /*all*/) {
  call_with_tag<typename Policy::work_tag>(
      functor, static_cast<typename Policy::index_type>(box.index(iteration, dimensions))...);
}

// One kernel serves both uses, so that the functor is compiled once.
template <class Policy, class Functor, int rank>
struct InOrder {
  using Execution = typename Policy::execution_space;

  Functor functor;
  Box<rank> box;
  IterationOrder order;
  ThreadPairs<Execution> pairs;
  bool alone;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const bool draws = !alone && runs_on_host<Execution>;
    const std::int64_t end = alone || draws ? order.count : thread + 1;
    for (std::int64_t place = draws ? pairs.draw() : thread; place < end;) {
      const std::int64_t iteration = order[place];
      if (draws && (place | 1) < end) pairs.await_partner(static_cast<std::uint32_t>(place));
      if (!alone) pairs.count(place);
      call_at<Policy>(functor, box, iteration, std::make_integer_sequence<int, rank>());
      place = draws ? pairs.draw() : place + 1;
    }
  }
};

template <class Policy, class Functor>
class IndexLaunches final : public Launches {
 public:
  using Execution = typename Policy::execution_space;

  Functor functor;
  Execution space;

  IndexLaunches(const Policy& policy, const Functor& original)
      : functor(original), space(policy.space()), box_(box_of(policy)) {
    strides.assign(box_.stride, box_.stride + rank);
    can_run_here = runs_on_host<Execution>;
  }

  void run_alone(const IterationOrder& order) const override { launch(order, 0, true); }

  std::uint64_t collide(const IterationOrder& order, int round) const override {
    return launch(order, round, false).lost(order.count);
  }

  void run_here([[maybe_unused]] const IterationOrder& order,
                std::byte* /*team_memory*/) const override {
    if constexpr (runs_on_host<Execution>) {
      if (order.count == 0) static_cast<void>(space.concurrency());
      for (std::int64_t place = 0; place < order.count; ++place)
        call_at<Policy>(functor, box_, order[place], std::make_integer_sequence<int, rank>());
    }
  }

 private:
  using Points = decltype(box_of(std::declval<Policy>()));
  static constexpr int rank = std::extent_v<decltype(Points::lower)>;

  ThreadPairs<Execution> launch(const IterationOrder& order, int round, bool alone) const {
    using Threads = Kokkos::RangePolicy<Execution, Kokkos::IndexType<std::int64_t>>;
    const std::int64_t together = runs_on_host<Execution> ? space.concurrency() : order.count;
    ThreadPairs<Execution> pairs(round);
    Kokkos::parallel_for("atomicheck::check_kernel",
                         Threads(space, 0, alone ? 1 : together, Kokkos::ChunkSize(1)),
                         InOrder<Policy, Functor, rank>{functor, box_, order, pairs, alone});
    space.fence("atomicheck::check_kernel");
    return pairs;
  }

  Points box_;
};

}  // namespace atomicheck::detail
