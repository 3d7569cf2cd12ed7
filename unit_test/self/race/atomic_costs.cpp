// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Kernels whose atomics atomic_costs.sh knows by their labels.

#include <Kokkos_Core.hpp>

#include "atomicheck/scatter.hpp"

namespace {

using namespace Kokkos;
using Team = TeamPolicy<>::member_type;

constexpr int n = 1024;

template <class T>
void add(const char* label, int cells, T operand) {
  const View<T*> sums("sums", cells);
  parallel_for(
      label, n, KOKKOS_LAMBDA(int i) { atomic_add(&sums(i % cells), operand); });
}

void add_in_teams() {
  using Sum = View<double, DefaultExecutionSpace::scratch_memory_space>;
  parallel_for(
      "scratch", TeamPolicy<>(4, 8).set_scratch_size(0, PerTeam(Sum::shmem_size())),
      KOKKOS_LAMBDA(const Team& team) {
        const Sum sum(team.team_scratch(0));
        single(PerTeam(team), [&] { sum() = 0; });
        team.team_barrier();
        parallel_for(TeamThreadRange(team, 8), [&](int) { atomic_add(&sum(), 1.0); });
      });
  const View<int*> counts("counts", 4);
  parallel_for(
      "ordered by barriers", TeamPolicy<>(4, 8), KOKKOS_LAMBDA(const Team& team) {
        for (int turn = 0; turn < 8; ++turn) {
          if (team.team_rank() == turn) atomic_inc(&counts(team.league_rank()));
          team.team_barrier();
        }
      });
  parallel_for(
      "lanes", TeamPolicy<>(4, 1, 8), KOKKOS_LAMBDA(const Team& team) {
        parallel_for(ThreadVectorRange(team, 8),
                     [&](int) { atomic_inc(&counts(team.league_rank())); });
      });
}

}  // namespace

int main() {
  const ScopeGuard kokkos;
  add("own cells", n, 0.1);
  add("two terms", n / 2, 0.1);
  add("whole numbers", 32, 1.0);
  add("fractions", 32, 0.1);
  add("fractions", 32, 0.1);
  add("long", 1, 1L);
  add("long long", 1, 1LL);
  add("complex", 1, complex<double>(0.1, 0));
  add_in_teams();
  const atomicheck::Scatter scatter(View<double*>("sums", 32));
  parallel_for(
      "scatter", n, KOKKOS_LAMBDA(int i) { scatter.access()(i % 32) += 0.1; });
}
