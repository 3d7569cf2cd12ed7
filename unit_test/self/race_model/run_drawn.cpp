// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Runs all kernels of the family whose number is given.

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <cstring>

#include "unit_test/self/race_model/drawn_kernel.hpp"

namespace atomicheck::testing {
namespace {

using Team = Kokkos::TeamPolicy<>::member_type;

template <class T>
void access_as(Action action, unsigned char* bytes, unsigned char value) {
  T* const cell = reinterpret_cast<T*>(bytes);
  [[maybe_unused]] volatile T seen = 0;
  if (action == Action::read) seen = *cell;
  if (action == Action::write || action == Action::set_flag) *cell = value * (T(~T(0)) / 255);
  if (action == Action::atomic_load) seen = Kokkos::atomic_load(cell);
  if (action == Action::atomic_add) Kokkos::atomic_add(cell, 1);
}

struct Interpreter {
  const DrawnKernel* kernel;
  bool asks_for_rank;
  unsigned char* buffer;
  int* locks;

  void make(const DrawnAccess& access, int index, int team = 0) const {
    // No two writes of a kernel store the same value, and none stores what an add could leave.
    static thread_local unsigned writes = 0;
    const unsigned char value = access.action == Action::write ? 1 + ++writes % 251 : 1;
    const int offset = access.offset + access.stride * index + access.team_stride * team;
    unsigned char* const bytes = buffer + offset;
    switch (offset % access.size == 0 ? access.size : 0) {
      case 1: return access_as<std::uint8_t>(access.action, bytes, value);
      case 2: return access_as<std::uint16_t>(access.action, bytes, value);
      case 4: return access_as<std::uint32_t>(access.action, bytes, value);
      case 8: return access_as<std::uint64_t>(access.action, bytes, value);
      default: break;
    }
    unsigned char copy[32];
    access.action == Action::read ? std::memcpy(copy, bytes, access.size)
                                  : std::memset(bytes, value, access.size);
  }

  void operator()(int iteration) const {
    for (const Statement& statement : kernel->programs[iteration]) {
      if (statement.construct == Construct::access) make(statement.access, 0);
      if (statement.construct == Construct::fence) Kokkos::memory_fence();
      if (statement.construct == Construct::lock)
        Kokkos::atomic_exchange(&locks[statement.count], 1);
      if (statement.construct == Construct::unlock)
        Kokkos::atomic_store(&locks[statement.count], 0);
    }
  }

  void operator()(const Team& team) const {
    const int rank = asks_for_rank ? team.team_rank() : 0;
    for (const Statement& statement : kernel->programs[0]) {
      const auto at = [&](int index) { make(statement.access, index, team.league_rank()); };
      const auto range = Kokkos::TeamThreadRange(team, statement.count);
      if (statement.construct == Construct::access) at(rank);
      if (statement.construct == Construct::barrier) team.team_barrier();
      if (statement.construct == Construct::single)
        Kokkos::single(Kokkos::PerTeam(team), [&] { at(0); });
      if (statement.construct == Construct::thread_range) Kokkos::parallel_for(range, at);
      if (statement.construct != Construct::vector_range) continue;
      Kokkos::parallel_for(range, [&](int index) {
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, statement.lanes),
                             [&](int lane) { at(index * statement.lanes + lane); });
      });
    }
  }
};

}  // namespace
}  // namespace atomicheck::testing

int main(int argc, char** argv) try {
  using namespace atomicheck::testing;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto family = static_cast<Family>(std::atoi(argv[1]));
  for (int number = 0; number < kernels_of_a_family; ++number) {
    const DrawnKernel kernel = draw_kernel(family, number);
    const Kokkos::View<unsigned char*> buffer("buffer", buffer_size);
    const Kokkos::View<int*> locks("locks", 3);
    const Interpreter interpreter{&kernel, family == Family::ranked_teams, buffer.data(),
                                  locks.data()};
    if (kernel.teams > 0) {
      Kokkos::parallel_for(kernel.label, Kokkos::TeamPolicy<>(kernel.teams, kernel.team_size),
                           interpreter);
    } else {
      Kokkos::parallel_for(kernel.label, kernel.programs.size(), interpreter);
    }
    Kokkos::fence();
  }
} catch (const std::exception&) {
  return 2;
}
