// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <impl/Kokkos_HostThreadTeam.hpp>
#include <string>
#include <vector>

#include "atomicheck/detail/backend/runs_on_cpu.hpp"
#include "atomicheck/detail/user/kernel/meeting.hpp"
#include "atomicheck/detail/user/kernel/prepared_kernel.hpp"

namespace atomicheck::detail {

template <class Execution>
inline constexpr bool has_traceable_teams =
    std::is_same_v<typename Kokkos::TeamPolicy<Execution>::member_type,
                   Kokkos::Impl::HostThreadTeamMember<Execution>>;

// A team of Kokkos's host backends, of any size, whatever the number of threads in their pool.
class HostTeam {
 public:
  using Data = Kokkos::Impl::HostThreadTeamData;

  static std::size_t barrier_bytes(int size) {
    return Data::scratch_size(0, reduce_bytes * size, 0, 0);
  }

  // The first thread's buffer holds all that the team shares.
  void place(const TeamShape& shape, std::byte* memory) {
    threads_ = std::vector<Data>(shape.size);
    buffers_.assign(shape.size, std::vector<std::int64_t>(shape.barrier_bytes / 8));
    std::vector<Data*> pool;
    for (int rank = 0; rank < shape.size; ++rank) {
      void* buffer = rank == 0 ? static_cast<void*>(memory) : buffers_[rank].data();
      threads_[rank].scratch_assign(buffer, shape.barrier_bytes + shape.scratch_bytes, 0,
                                    reduce_bytes * shape.size, shape.scratch_bytes, 0);
      pool.push_back(&threads_[rank]);
    }
    Data::organize_pool(pool.data(), shape.size);
  }

  Data& operator[](int rank) { return threads_[rank]; }

 private:
  static constexpr int reduce_bytes = 512;  // for each thread, as in Kokkos
  std::vector<Data> threads_;
  std::vector<std::vector<std::int64_t>> buffers_;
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
  Meeting<Execution> meeting;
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
    meeting.enrol();
    if constexpr (runs_on_host<Execution>) {
      place = meeting.draw();
      meeting.await_partner(static_cast<std::uint32_t>(place));
    }
    meeting.count(place);
  }
};

// A host gives each thread a block of the league, so neighbours would never meet. Here each thread
// is a team of its own, and draws its ranks.
template <class Policy, class Functor>
struct TeamsOfOne {
  const Functor& functor;
  IterationOrder order;
  Meeting<typename Policy::execution_space> meeting;
  TeamShape shape;
  int league_size;

  void operator()(int /*thread*/) const {
    std::vector<std::int64_t> memory((shape.barrier_bytes + shape.scratch_bytes) / 8 + 1);
    HostTeam team;
    team.place(shape, reinterpret_cast<std::byte*>(memory.data()));
    team[0].organize_team(1);
    for (std::uint32_t place = meeting.draw(); place < order.count; place = meeting.draw()) {
      if ((place | 1U) < order.count) meeting.await_partner(place);
      meeting.count(place);
      call_with_tag<typename Policy::work_tag>(
          functor,
          typename Policy::member_type(team[0], static_cast<int>(order[place]), league_size));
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
    iterations = policy.league_size();
    can_trace = has_traceable_teams<Execution>;
    team_shape.any_size = any_size || policy.impl_auto_team_size();
    const int size = team_shape.size = team_shape.any_size ? 4 : policy.team_size();
    if constexpr (has_traceable_teams<Execution>) {
      // Serial does not tell the scratch of a thread from that of a team.
      const int share = team_shape.any_size ? size : 1;
      team_shape.barrier_bytes = HostTeam::barrier_bytes(size);
      team_shape.scratch_bytes = share * (policy.scratch_size(0) + policy.scratch_size(1)) +
                                 Kokkos::Impl::FunctorTeamShmemSize<Functor>::value(functor, size);
    } else if constexpr (runs_on_host<Execution>) {
      team_shape.has_one_core = policy.team_size_max(functor, Kokkos::ParallelForTag()) == 1;
    } else {
      team_shape.has_one_core = runs_on_cpu<Execution>();
    }
  }

  std::string name_of(std::int64_t iteration) const override { return std::to_string(iteration); }

  void run_alone(const IterationOrder& order) const override {
    const int launches = order.stride == 1 && order.offset == 0 && !order.reversed ? 1 : 8;
    Kernel kernel{functor, order, 0, launches, Meeting<Execution>(0), Turn("atomicheck::turn")};
    for (; kernel.launch < launches; ++kernel.launch)
      launch(team_shape.any_size ? resized(1, 1) : as_given(), kernel);
  }

  // Teams of one meet each other, and the threads of a larger team meet in its scratch.
  std::uint64_t collide(const IterationOrder& order, int round) const override {
    if constexpr (has_traceable_teams<Execution>) {
      if (team_shape.any_size ? round % 4 != 1 : team_shape.size == 1) {
        TeamsOfOne<Policy, Functor> lone{functor, order, Meeting<Execution>(round), team_shape,
                                         policy_.league_size()};
        lone.shape.size = 1;
        Kokkos::parallel_for(
            "atomicheck::check_kernel",
            Kokkos::RangePolicy<Execution>(space, 0, space.concurrency(), Kokkos::ChunkSize(1)),
            lone);
        space.fence("atomicheck::check_kernel");
        return lone.meeting.lost(order.count);
      }
    }
    const Kernel kernel{functor, order, 0, 1, Meeting<Execution>(round), Turn()};
    Teams teams = as_given();
    if (team_shape.any_size && round % 2 == 1) {
      const int most = resized(1, 1).team_size_max(kernel, Kokkos::ParallelForTag());
      teams = resized(std::min(most, runs_on_host<Execution> ? 2 : 32), 1);
    }
    launch(teams, kernel);
    return kernel.meeting.lost(0);
  }

  void place_team([[maybe_unused]] int team, [[maybe_unused]] std::byte* memory) override {
    if constexpr (has_traceable_teams<Execution>) teams_[team].place(team_shape, memory);
  }

  void join_team([[maybe_unused]] int team, [[maybe_unused]] int rank) override {
    if constexpr (has_traceable_teams<Execution>) teams_[team][rank].organize_team(team_shape.size);
  }

  void call([[maybe_unused]] std::int64_t iteration, [[maybe_unused]] int team,
            [[maybe_unused]] int rank) override {
    if constexpr (has_traceable_teams<Execution>) {
      call_with_tag<typename Policy::work_tag>(
          functor, Team(teams_[team][rank], static_cast<int>(iteration), policy_.league_size()));
    }
  }

 private:
  using Team = typename Policy::member_type;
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
  std::array<HostTeam, 2> teams_;
};

}  // namespace atomicheck::detail
