// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Describes each launch to the checker, which runs it on the calling thread.

#include <KokkosExp_MDRangePolicy.hpp>
#include <Kokkos_Parallel.hpp>
#include <type_traits>
#include <utility>

#include "runtime.hpp"
#include "spaces.hpp"
#include "team_policy.hpp"

namespace atomicheck::race {

enum class Pattern { loop, reduce, scan };

template <Pattern pattern, class Tag, class Value, class Functor, class... Arguments>
[[gnu::always_inline]] inline void call_functor(const void* functor, [[maybe_unused]] void* value,
                                                Arguments&&... arguments) {
  const auto call = [functor](auto&&... all) __attribute__((always_inline)) {
    if constexpr (std::is_void_v<Tag>) {
      (*static_cast<const Functor*>(functor))(std::forward<decltype(all)>(all)...);
    } else {
      (*static_cast<const Functor*>(functor))(Tag(), std::forward<decltype(all)>(all)...);
    }
  };
  if constexpr (pattern == Pattern::loop) {
    call(arguments...);
  } else {
    typename Value::reference_type own =
        Value::reference(static_cast<typename Value::pointer_type>(value));
    if constexpr (pattern == Pattern::reduce) {
      call(arguments..., own);
    } else {
      call(arguments..., own, true);
    }
  }
}

template <class Functor, class Policy>
void describe(Launch& launch, const Functor& functor, const Policy& policy) {
  using Space = typename Policy::execution_space;
  launch.instance = instance_of(policy.space());
  launch.functor = &functor;
  launch.functor_size = sizeof functor;
  launch.write_byte = [](volatile char* byte) { *byte = 0; };
  launch.in_order = is_serial<Space> && !std::is_same_v<Space, Kokkos::DefaultExecutionSpace>;
  launch.on_device =
      !launch.in_order && (!names_a_space<Policy> || launch.instance.id != instance_of(Space()).id);
}

template <Pattern pattern, class Reducer, class Functor, class... Traits>
void run_launch(const Functor& functor, const Kokkos::RangePolicy<Traits...>& policy,
                const Reduction& reduction) {
  using Policy = Kokkos::RangePolicy<Traits...>;
  RangeLaunch launch;
  describe(launch, functor, policy);
  launch.reduction = reduction;
  launch.lower[0] = static_cast<std::int64_t>(policy.begin());
  launch.extent[0] = static_cast<std::int64_t>(policy.end()) - launch.lower[0];
  launch.body = [](const void* closure, void* value, std::int64_t index, const std::int64_t*) {
    call_functor<pattern, typename Policy::work_tag, Reducer, Functor>(
        closure, value, static_cast<typename Policy::member_type>(index));
  };
  run(launch);
}

template <Pattern pattern, class Policy, class Reducer, class Functor, std::size_t... dimensions>
auto box_body(std::index_sequence<dimensions...>) {
  return +[](const void* closure, void* value, std::int64_t, const std::int64_t* point) {
    call_functor<pattern, typename Policy::work_tag, Reducer, Functor>(
        closure, value, static_cast<typename Policy::index_type>(point[dimensions])...);
  };
}

template <Pattern pattern, class Reducer, class Functor, class... Traits>
void run_launch(const Functor& functor, const Kokkos::MDRangePolicy<Traits...>& policy,
                const Reduction& reduction) {
  using Policy = Kokkos::MDRangePolicy<Traits...>;
  RangeLaunch launch;
  describe(launch, functor, policy);
  launch.reduction = reduction;
  launch.rank = Policy::rank;
  launch.first_is_fastest = Policy::inner_direction == Kokkos::Iterate::Left;
  for (int dimension = 0; dimension < Policy::rank; ++dimension) {
    launch.lower[dimension] = policy.m_lower[dimension];
    launch.extent[dimension] = policy.m_upper[dimension] - policy.m_lower[dimension];
  }
  launch.body =
      box_body<pattern, Policy, Reducer, Functor>(std::make_index_sequence<Policy::rank>());
  run(launch);
}

template <Pattern pattern, class Reducer, class Functor, class... Traits>
void run_launch(const Functor& functor, const Kokkos::TeamPolicy<Traits...>& policy,
                const Reduction& reduction) {
  using Policy = Kokkos::TeamPolicy<Traits...>;
  TeamLaunch launch;
  describe(launch, functor, policy);
  launch.reduction = reduction;
  launch.league_size = policy.league_size();
  launch.team_size = policy.team_size();
  launch.any_size = policy.impl_auto_team_size() ||
                    (was_given_a_team_size<Functor> && launch.team_size == automatic_team_size());
  launch.several_lanes = policy.impl_auto_vector_length() || policy.impl_vector_length() > 1;
  launch.size_was_seen = !policy.impl_auto_team_size();
  for (const int level : {0, 1}) {
    launch.team_scratch[level] = policy.team_scratch_size(level);
    launch.thread_scratch[level] = policy.thread_scratch_size(level);
  }
  launch.functor_scratch = [](const void* closure, int size) -> std::size_t {
    return Kokkos::Impl::FunctorTeamShmemSize<Functor>::value(*static_cast<const Functor*>(closure),
                                                              size);
  };
  launch.body = [](const void* closure, void* value, const TeamThread& thread) {
    const typename Policy::member_type team(thread);
    call_functor<pattern, typename Policy::work_tag, Reducer, Functor>(closure, value, team);
  };
  run(launch);
}

template <Pattern pattern, class Reducer>
Reduction reduction_of(const Reducer& reducer, void* result) {
  using Pointer = typename Reducer::pointer_type;
  Reduction reduction;
  reduction.size = reducer.value_size();
  reduction.reducer = &reducer;
  reduction.result = result;
  reduction.init = [](const void* self, void* value) {
    static_cast<const Reducer*>(self)->init(static_cast<Pointer>(value));
  };
  reduction.join = [](const void* self, void* value, const void* other) {
    static_cast<const Reducer*>(self)->join(static_cast<Pointer>(value),
                                            static_cast<Pointer>(const_cast<void*>(other)));
  };
  reduction.finish = [](const void* self, void* value, void* to) {
    const auto& own = *static_cast<const Reducer*>(self);
    if constexpr (pattern == Pattern::reduce) own.final(static_cast<Pointer>(value));
    if (to != nullptr) own.copy(static_cast<Pointer>(to), static_cast<Pointer>(value));
  };
  return reduction;
}

// Kokkos asks its closures for this when it tunes tiles.
struct AnyTile {
  template <class Policy, class Functor>
  static int max_tile_size_product(const Policy&, const Functor&) {
    return 1024;
  }
};

template <class Functor, class Policy>
class CheckedFor : public AnyTile {
 public:
  CheckedFor(const Functor& functor, const Policy& policy) : functor_(functor), policy_(policy) {}
  void execute() const { run_launch<Pattern::loop, void>(functor_, policy_, {}); }

 private:
  const Functor functor_;
  const Policy policy_;
};

template <class FunctorAndReducer, class Policy>
class CheckedReduce : public AnyTile {
  using Reducer = typename FunctorAndReducer::reducer_type;

 public:
  template <class View>
  CheckedReduce(const FunctorAndReducer& both, const Policy& policy, const View& result)
      : both_(both),
        policy_(policy),
        result_(result.data()),
        result_on_device_(placement_of<View> == Placement::device) {}

  void execute() const {
    Reduction reduction = reduction_of<Pattern::reduce>(both_.get_reducer(), result_);
    reduction.result_on_device = result_on_device_;
    run_launch<Pattern::reduce, Reducer>(both_.get_functor(), policy_, reduction);
  }

 private:
  const FunctorAndReducer both_;
  const Policy policy_;
  typename Reducer::pointer_type result_;
  bool result_on_device_;
};

// Only the final pass, which is all that Serial runs too.
template <class Functor, class Policy, class Total>
class CheckedScan {
  using Reducer =
      typename Kokkos::Impl::FunctorAnalysis<Kokkos::Impl::FunctorPatternInterface::SCAN, Policy,
                                             Functor, Total>::Reducer;

 public:
  CheckedScan(const Functor& functor, const Policy& policy) : reducer_(functor), policy_(policy) {}
  template <class View>
  CheckedScan(const Functor& functor, const Policy& policy, const View& total)
      : reducer_(functor), policy_(policy), total_(total.data()) {}

  void execute() const {
    run_launch<Pattern::scan, Reducer>(reducer_.get_functor(), policy_,
                                       reduction_of<Pattern::scan>(reducer_, total_));
  }

 private:
  const Reducer reducer_;
  const Policy policy_;
  void* total_ = nullptr;
};

}  // namespace atomicheck::race
