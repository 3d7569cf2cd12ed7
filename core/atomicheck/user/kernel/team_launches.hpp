// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <impl/Kokkos_HostThreadTeam.hpp>
#include <vector>

#include "atomicheck/backend/runs_on_cpu.hpp"
#include "atomicheck/user/kernel/prepared_kernel.hpp"
#include "atomicheck/user/kernel/thread_pairs.hpp"

namespace atomicheck::detail {

// Whether a team can be made without a launch.
template <class Execution>
inline constexpr bool has_host_teams =
    std::is_same_v<typename Kokkos::TeamPolicy<Execution>::member_type,
                   Kokkos::Impl::HostThreadTeamMember<Execution>>;

// The calling thread as a team of Kokkos's host backends.
class TeamOfOne {
 public:
  using Data = Kokkos::Impl::HostThreadTeamData;

  static std::size_t bytes_with(std::size_t scratch) {
    return Data::scratch_size(0, reduce_bytes, 0, 0) + scratch;
  }

  TeamOfOne(std::byte* memory, std::size_t bytes) {
    data_.scratch_assign(memory, bytes, 0, reduce_bytes, bytes - bytes_with(0), 0);
    Data* pool = &data_;
    Data::organize_pool(&pool, 1);
    data_.organize_team(1);
  }

  template <class Policy, class Functor>
  void call(const Functor& functor, std::int64_t league_rank, int league_size) {
    call_with_tag<typename Policy::work_tag>(
        functor, typename Policy::member_type(data_, static_cast<int>(league_rank), league_size));
  }

 private:
  static constexpr int reduce_bytes = 512;  // as in Kokkos
  Data data_;
};

// A team's rank cannot be changed, so an order is made of several launches, each of some teams.
template <class Policy, class Functor>
struct SomeTeams {
  using Execution = typename Policy::execution_space;
  using Team = typename Policy::member_type;

  Functor functor;
  IterationOrder order;
  int launch;
  int launches;
  ThreadPairs<Execution> pairs;
  Kokkos::View<int, typename Execution::memory_space> turn;  // only to run them one at a time

  std::size_t team_shmem_size(int size) const {
    return Kokkos::Impl::FunctorTeamShmemSize<Functor>::value(functor, size);
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const std::int64_t position = team.league_rank() - order.first;
    if (position < 0 || position >= order.count) return;
    if (launches > 1 && (order[position] - order.first) * launches / order.count != launch) return;
    const bool alone = turn.data() != nullptr;
    if (alone) {
      Kokkos::single(Kokkos::PerTeam(team), [&] {
        while (Kokkos::atomic_exchange(turn.data(), 1) != 0) {
        }
      });
      Kokkos::memory_fence();
      team.team_barrier();
    } else {
      Kokkos::single(Kokkos::PerThread(team), [&] { meet(team); });
    }
    call_with_tag<typename Policy::work_tag>(functor, team);
    if (!alone) return;
    Kokkos::memory_fence();
    team.team_barrier();
    Kokkos::single(Kokkos::PerTeam(team), [&] { Kokkos::atomic_exchange(turn.data(), 0); });
  }

  KOKKOS_FUNCTION void meet(const Team& team) const {
    std::uint64_t place =
        static_cast<std::uint64_t>(team.league_rank()) * team.team_size() + team.team_rank();
    pairs.enrol();
    if constexpr (runs_on_host<Execution>) {
      place = pairs.draw();
      pairs.await_partner(static_cast<std::uint32_t>(place));
    }
    pairs.count(place);
  }
};

// A host gives each thread a block of the league, so neighbours would never meet. Here each thread
// is a team of its own, and draws its ranks.
template <class Policy, class Functor>
struct TeamsOfOne {
  const Functor& functor;
  IterationOrder order;
  ThreadPairs<typename Policy::execution_space> pairs;
  std::size_t bytes;
  int league_size;

  void operator()(int /*thread*/) const {
    std::vector<std::int64_t> memory(bytes / 8 + 1);
    TeamOfOne team(reinterpret_cast<std::byte*>(memory.data()), bytes);
    for (std::uint32_t place = pairs.draw(); place < order.count; place = pairs.draw()) {
      if ((place | 1U) < order.count) pairs.await_partner(place);
      pairs.count(place);
      team.call<Policy>(functor, order[place], league_size);
    }
  }
};

template <class Policy, class Functor>
class TeamLaunches final : public Launches {
 public:
  using Execution = typename Policy::execution_space;

  Functor functor;
  Execution space;

  TeamLaunches(const Policy& policy, const Functor& original, bool any_size)
      : functor(original), space(policy.space()), policy_(policy) {
    team_shape.any_size = any_size || policy.impl_auto_team_size();
    team_shape.size = team_shape.any_size ? 0 : policy.team_size();
    if constexpr (has_host_teams<Execution>) {
      can_run_here = team_shape.size <= 1;
      team_shape.bytes_of_one =
          TeamOfOne::bytes_with(policy.scratch_size(0, 1) + policy.scratch_size(1, 1) +
                                Kokkos::Impl::FunctorTeamShmemSize<Functor>::value(functor, 1));
    } else {
      team_shape.has_one_core = runs_on_cpu<Execution>();
    }
  }

  void run_alone(const IterationOrder& order) const override {
    const int launches = order.stride == 1 && order.offset == 0 && !order.reversed ? 1 : 8;
    Kernel kernel{functor, order, 0, launches, ThreadPairs<Execution>(0), Turn("atomicheck::turn")};
    for (; kernel.launch < launches; ++kernel.launch)
      launch(team_shape.any_size ? resized(1, 1) : as_given(), kernel);
  }

  // Teams of one meet each other, and the threads of a larger team meet in its scratch.
  std::uint64_t collide(const IterationOrder& order, int round) const override {
    if constexpr (has_host_teams<Execution>) {
      if (team_shape.any_size ? round % 4 != 1 : team_shape.size == 1) {
        const TeamsOfOne<Policy, Functor> lone{functor, order, ThreadPairs<Execution>(round),
                                               team_shape.bytes_of_one, policy_.league_size()};
        Kokkos::parallel_for(
            "atomicheck::check_kernel",
            Kokkos::RangePolicy<Execution>(space, 0, space.concurrency(), Kokkos::ChunkSize(1)),
            lone);
        space.fence("atomicheck::check_kernel");
        return lone.pairs.lost(order.count);
      }
    }
    const Kernel kernel{functor, order, 0, 1, ThreadPairs<Execution>(round), Turn()};
    Teams teams = as_given();
    if (team_shape.any_size && round % 2 == 1) {
      const int most = resized(1, 1).team_size_max(kernel, Kokkos::ParallelForTag());
      teams = resized(std::min(most, runs_on_host<Execution> ? 2 : 32), 1);
    }
    launch(teams, kernel);
    return kernel.pairs.lost(0);
  }

  void run_here([[maybe_unused]] const IterationOrder& order,
                [[maybe_unused]] std::byte* team_memory) const override {
    if constexpr (has_host_teams<Execution>) {
      if (order.count == 0) static_cast<void>(space.concurrency());
      TeamOfOne team(team_memory, team_shape.bytes_of_one);
      for (std::int64_t place = 0; place < order.count; ++place)
        team.call<Policy>(functor, order[place], policy_.league_size());
    }
  }

 private:
  using Teams = Kokkos::TeamPolicy<Execution, typename Policy::launch_bounds>;
  using Kernel = SomeTeams<Policy, Functor>;
  using Turn = decltype(Kernel::turn);

  template <class Size>
  Teams resized(const Size& size, int vector_length) const {
    Teams teams(space, policy_.league_size(), size, vector_length);
    for (const int level : {0, 1}) {
      const std::size_t shared = policy_.scratch_size(level, 0);
      teams.set_scratch_size(level, Kokkos::PerTeam(shared),
                             Kokkos::PerThread(policy_.scratch_size(level, 1) - shared));
    }
    return teams;
  }

  Teams as_given() const {
    const int vector_length = std::max(1, policy_.impl_vector_length());
    return policy_.impl_auto_team_size() ? resized(Kokkos::AUTO(), vector_length)
                                         : resized(policy_.team_size(), vector_length);
  }

  void launch(const Teams& teams, const Kernel& kernel) const {
    Kokkos::parallel_for("atomicheck::check_kernel", teams, kernel);
    space.fence("atomicheck::check_kernel");
  }

  Policy policy_;
};

}  // namespace atomicheck::detail
