// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Programs that end in other ways than by returning, for process.sh.

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "case.hpp"

// In a library that is built without the checker.
void launch_in_a_library();

namespace race_cases {

RACE_CASE(one_race) {
  const Ints bins("bins", 10);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (!broken) return atomic_inc(&bins(i % 10));
    bins(i % 10) += 1;  // @a
  };
  parallel_for("bin <all> & \"more\"", n, kernel);
  return all_are(bins, n / 10);
}

RACE_CASE(exits_with_7) {
  one_race(broken);
  finalize();
  std::exit(7);
}

RACE_CASE(aborts) {
  one_race(broken);
  Kokkos::abort("the application gives up");
}

// The race is in the launch that crashes.
RACE_CASE(crashes_in_a_kernel) {
  const Ints sum("sum", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (broken) sum(0) += 1;
    if (i == n / 2) std::raise(SIGSEGV);
  };
  parallel_for("crash", n, kernel);
  return false;
}

// Nothing can be reported at its end.
void race_until_killed(const Ints& sum, int iteration) {
  sum(0) += 1;
  if (iteration == 2) sleep(1);
  if (iteration == 100) std::raise(SIGKILL);
}

RACE_CASE(killed_in_a_long_launch) {
  const Ints sum("sum", 1);
  const auto range = KOKKOS_LAMBDA(int i) { race_until_killed(sum, i); };
  const auto teams = KOKKOS_LAMBDA(const Team& team) {
    race_until_killed(sum, team.league_rank());
  };
  if (broken) parallel_for("long teams", Teams(n, 1), teams);
  parallel_for("long range", n, range);
  return false;
}

RACE_CASE(blocks_signals) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  const Ints x("x", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    single(PerTeam(team), [&] { x(team.league_rank()) = 1; });
  };
  parallel_for("teams", Teams(league, AUTO), kernel);
  return one_race(broken) && all_are(x, 1);
}

RACE_CASE(calls_a_library) {
  launch_in_a_library();
  return one_race(broken);
}

RACE_CASE(launches_nothing) { return all_are(Ints("x", n), 0); }

}  // namespace race_cases
