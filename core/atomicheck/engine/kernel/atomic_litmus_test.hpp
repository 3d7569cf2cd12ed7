// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>

#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/engine/kernel/litmus_thread.hpp"
#include "atomicheck/engine/launch_arguments.hpp"
#include "atomicheck/engine/litmus/search.hpp"
#include "atomicheck/engine/litmus/tests.hpp"
#include "atomicheck/engine/space/spaces.hpp"

namespace atomicheck::detail {

// Runs many instances of one test at once, beside teams that only keep memory busy.
template <class Fences>
struct AtomicLitmusTest {
  LitmusLaunch launch;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const LitmusSetting& setting = launch.setting;
    const std::uint32_t id = team.league_rank() * setting.team_size + team.team_rank();
    if (team.league_rank() >= setting.testing_teams) return keep_stressing(id);

    const std::uint32_t pool = setting.partner_pool();
    const int part =
        setting.within_team ? team.team_rank() / pool : team.league_rank() % setting.width;
    const std::uint32_t place =
        setting.within_team
            ? team.league_rank() * pool + setting.partners[part](team.team_rank() % pool, pool)
            : setting.partners[part](
                  team.league_rank() / setting.width * setting.team_size + team.team_rank(), pool);
    bool met = true;
    for (int round = 0; round < setting.rounds; ++round) {
      const std::uint32_t instance = round * setting.per_round() + place;
      std::uint32_t* x = launch.cell(instance, 0);
      std::uint32_t* y = launch.cell(instance, 1);
      if (round % setting.rounds_per_barrier == 0) met = meet(team, round, id, met);
      stress(id + round, setting.own_stress);
      for (int role = part; role < launch.roles; role += setting.width) play(role, x, y, instance);
    }
    if (!met) trusted::fetch_add(launch.counters->missed_barriers, 1);
    if (team.team_rank() == 0) trusted::fetch_add(launch.counters->finished_teams, 1);
  }

  template <int Candidate = 0>
  KOKKOS_FORCEINLINE_FUNCTION void play(int role, std::uint32_t* x, std::uint32_t* y,
                                        std::uint32_t instance) const {
    constexpr auto variant = static_cast<Variant>(Candidate);
    if (launch.variant == variant) {
      auto subject = launch.subject.as<Fences>();
      subject.within_team = launch.setting.within_team;
      const LitmusThread<Fences, variant> thread{subject, x, y, launch.seen + instance,
                                                 launch.setting.instances()};
      litmus::All::run(launch.test, role, thread);
    } else if constexpr (variant != Variant::control_without_acquire) {
      play<Candidate + 1>(role, x, y, instance);
    }
  }

  // A thread that has missed one barrier waits at no other. A device does run a whole team at once.
  template <class Member>
  KOKKOS_FUNCTION bool meet([[maybe_unused]] const Member& team, int round,
                            [[maybe_unused]] std::uint32_t id, bool met) const {
    const LitmusSetting& setting = launch.setting;
    std::uint32_t* barrier =
        launch.barriers + round / setting.rounds_per_barrier * words_per_barrier;
    KOKKOS_IF_ON_HOST((met = trusted::meet(barrier, setting.testing_teams * setting.team_size,
                                           met ? trusted::host_spin_limit : 0) &&
                             met;
                       trusted::stagger(launch.nonce + id * setting.rounds + round);))
    KOKKOS_IF_ON_DEVICE((if (team.team_rank() == 0 && !setting.within_team) {
      met = trusted::meet(barrier, setting.testing_teams,
                          met ? DeviceBackend::block_spin_limit : 0) &&
            met;
    } team.team_barrier();))
    return met;
  }

  KOKKOS_FUNCTION void stress(std::uint32_t turn, int accesses) const {
    for (int access = 0; access < accesses; ++access) {
      const std::uint32_t line = (turn + access) & (launch.setting.stressed_lines - 1);
      std::uint32_t* word = launch.stressed + line * LitmusCounters::words_per_line;
      if ((launch.setting.stress_pattern >> (access % 4) & 1) != 0) {
        trusted::store(word, turn);
      } else {
        trusted::load(word);
      }
    }
  }

  KOKKOS_FUNCTION void keep_stressing(std::uint32_t id) const {
    int turns = 64;
    KOKKOS_IF_ON_HOST((turns = 1 << 12;))
    const auto testing_teams = static_cast<std::uint32_t>(launch.setting.testing_teams);
    while (turns-- > 0 && trusted::load(launch.counters->finished_teams) < testing_teams) {
      stress(id + turns, 8);
    }
  }
};

// Clears what a launch uses; afterwards, counts the outcomes.
struct LitmusBookkeeping {
  enum class Phase { clear, count };
  static constexpr int counter_words = sizeof(LitmusCounters) / sizeof(std::uint32_t);

  LitmusLaunch launch;
  Phase phase;

  KOKKOS_FUNCTION void operator()(std::uint32_t index) const {
    phase == Phase::clear ? clear(index) : count(index);
  }

  KOKKOS_FUNCTION void clear(std::uint32_t index) const {
    const std::uint32_t instances = launch.setting.instances();
    if (index < counter_words) reinterpret_cast<std::uint32_t*>(launch.counters)[index] = 0;
    if (static_cast<int>(index) < launch.setting.barriers())
      launch.barriers[index * words_per_barrier] = 0;
    if (index >= instances) return;
    for (int i = 0; i < locations; ++i)
      launch.cells[(i * instances + index) * launch.setting.stride] = 0;
    for (int i = 0; i < registers; ++i) launch.seen[i * instances + index] = 0;
  }

  KOKKOS_FUNCTION void count(std::uint32_t instance) const {
    const std::uint32_t instances = launch.setting.instances();
    int outcome = 0;
    for (int i = 0; i < registers; ++i) {
      const int location = i - (registers - locations);
      const bool is_final = launch.sees_memory && location >= 0;
      outcome |= (is_final ? capped(*launch.cell(instance, location))
                           : launch.seen[i * instances + instance])
                 << (2 * i);
    }
    const auto copy = std::uint64_t{instance} * LitmusCounters::copies / instances;
    trusted::fetch_add(&launch.counters->histogram[copy][outcome], 1);
  }
};

template <class Execution, class Fences>
void run_litmus(const LitmusLaunch& launch) {
  using Range = Kokkos::RangePolicy<Execution, Kokkos::IndexType<int>>;
  using Phase = LitmusBookkeeping::Phase;
  const LitmusSetting& setting = launch.setting;
  const auto instances = static_cast<int>(setting.instances());
  Kokkos::TeamPolicy<Execution> teams(setting.testing_teams + setting.stressing_teams,
                                      setting.team_size);
  teams.set_chunk_size(1);
  Kokkos::parallel_for("atomicheck::clear",
                       Range(0, std::max(instances, int{LitmusBookkeeping::counter_words})),
                       LitmusBookkeeping{launch, Phase::clear});
  Kokkos::parallel_for("atomicheck::litmus", teams, AtomicLitmusTest<Fences>{launch});
  Kokkos::parallel_for("atomicheck::count", Range(0, instances),
                       LitmusBookkeeping{launch, Phase::count});
  Execution().fence();
}

template <class Execution, class Fences>
LitmusTarget make_litmus_target() {
  LitmusTarget target{&space_of<Execution>(), Fences::name};
  if constexpr (!is_serial<Execution>) target.run = run_litmus<Execution, Fences>;
  return target;
}

}  // namespace atomicheck::detail
