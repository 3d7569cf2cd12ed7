// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What the race checker costs. This file is built with the checker and without it. The second
// program runs each workload in both, in a process of its own, since peak memory is a process's.

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace {

using Reals = Kokkos::View<double*>;
using Teams = Kokkos::TeamPolicy<>;

constexpr int steps = 5;
constexpr int neighbours = 32;
constexpr int row_length = 256;

double sum_of(const Reals& values) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "sum", values.size(), KOKKOS_LAMBDA(int i, double& part) { part += values(i); }, sum);
  return sum;
}

// Each atom reads its neighbours, and adds to their forces, as with half lists.
bool run_force(int atoms) {
  const Kokkos::View<int* [neighbours]> list("list", atoms);
  const Reals x("x", atoms);
  const Reals f("f", atoms);
  Kokkos::parallel_for(
      "neighbours", atoms, KOKKOS_LAMBDA(int i) {
        x(i) = 1;
        for (int k = 0; k < neighbours; ++k) list(i, k) = (i + 1 + 7 * k) % atoms;
      });
  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for(
        "force", atoms, KOKKOS_LAMBDA(int i) {
          for (int k = 0; k < neighbours; ++k)
            Kokkos::atomic_add(&f(list(i, k)), x(i) * x(list(i, k)));
        });
  }
  return sum_of(f) == 1.0 * steps * neighbours * atoms;
}

bool run_stream(int count) {
  const Reals a("a", count);
  const Reals b("b", count);
  const Reals c("c", count);
  Kokkos::parallel_for(
      "fill", count, KOKKOS_LAMBDA(int i) { b(i) = c(i) = 1; });
  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for(
        "triad", count, KOKKOS_LAMBDA(int i) { a(i) = b(i) + 2 * c(i); });
  }
  return sum_of(a) == 3.0 * count;
}

// Each team reverses a row through its scratch.
bool run_team(int count) {
  using Row = Kokkos::View<double*, Teams::execution_space::scratch_memory_space>;
  const Reals values("values", count);
  const auto teams = Teams(count / row_length, Kokkos::AUTO)
                         .set_scratch_size(0, Kokkos::PerTeam(Row::shmem_size(row_length)));
  for (int step = 0; step < steps; ++step) {
    Kokkos::parallel_for(
        "reverse", teams, KOKKOS_LAMBDA(const Teams::member_type& team) {
          const Row row(team.team_scratch(0), row_length);
          const int first = team.league_rank() * row_length;
          const auto cells = Kokkos::TeamThreadRange(team, row_length);
          Kokkos::parallel_for(cells, [&](int i) { row(i) = values(first + i) + 1; });
          team.team_barrier();
          Kokkos::parallel_for(cells, [&](int i) { values(first + i) = row(row_length - 1 - i); });
        });
  }
  return sum_of(values) == 1.0 * steps * count;
}

// One launch, in which each iteration writes a cell of its own.
bool run_long_launch(int count) {
  const Kokkos::View<int*> cells(Kokkos::view_alloc("cells", Kokkos::WithoutInitializing), count);
  long written = 0;
  Kokkos::parallel_reduce(
      "long launch", count, KOKKOS_LAMBDA(int i, long& part) { part += cells(i) = 1; }, written);
  return written == count;
}

struct Workload {
  const char* name;
  bool (*run)(int size);  // returns whether its result is right
  int size;
  int bytes_each;
};

constexpr Workload workloads[] = {{"force", run_force, 100'000, 16 + 4 * neighbours},
                                  {"force", run_force, 1'000'000, 16 + 4 * neighbours},
                                  {"stream", run_stream, 1'000'000, 24},
                                  {"stream", run_stream, 10'000'000, 24},
                                  {"team", run_team, 4'000 * row_length, 8},
                                  {"team", run_team, 40'000 * row_length, 8},
                                  {"long launch", run_long_launch, 100'000'000, 4}};

struct Usage {
  double seconds;
  double megabytes;
};

// With the time of the checker's child processes. A finding fails it too, by its exit code.
Usage usage_of(std::string program, std::size_t workload) {
  std::string number = std::to_string(workload);
  char* const words[] = {program.data(), number.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (posix_spawn(&child, program.c_str(), nullptr, nullptr, words, environ) != 0 ||
      wait4(child, &status, 0, &usage) != child || status != 0)
    throw std::runtime_error(program + ' ' + number + " failed");
  const auto seconds = [](timeval time) {
    return double(time.tv_sec) + double(time.tv_usec) / 1e6;
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), double(usage.ru_maxrss) * 1024 / 1e6};
}

void print_table() {
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  setenv("OMP_NUM_THREADS", "1", 1);
  setenv("OMP_PROC_BIND", "false", 1);
  std::string table =
      "| kernel | size | MB touched | CPU s, unchecked | checked | peak MB, unchecked | checked "
      "| checked / touched |\n|---|--:|--:|--:|--:|--:|--:|--:|\n";
  for (std::size_t index = 0; index < std::size(workloads); ++index) {
    const Workload& workload = workloads[index];
    const Usage plain = usage_of(self, index);
    const Usage checked = usage_of(self + "-checked", index);
    const double touched = 1e-6 * workload.size * workload.bytes_each;
    char row[200];
    std::snprintf(row, sizeof row, "| %s | %d | %.0f | %.2f | %.2f | %.0f | %.0f | %.1f |\n",
                  workload.name, workload.size, touched, plain.seconds, checked.seconds,
                  plain.megabytes, checked.megabytes, checked.megabytes / touched);
    table += row;
  }
  std::fputs(table.c_str(), stdout);
}

}  // namespace

int main(int count, char** words) try {
  if (count == 1) {
    print_table();
    return 0;
  }
  for (std::size_t index = 0; index < std::size(workloads); ++index) {
    if (count != 2 || words[1] != std::to_string(index)) continue;
    const Kokkos::ScopeGuard kokkos;
    if (workloads[index].run(workloads[index].size)) return 0;
    throw std::runtime_error("the result is wrong");
  }
  throw std::runtime_error("give no argument, or the number of one row, counted from 0");
} catch (const std::exception& error) {
  std::fprintf(stderr, "atomicheck-race-bench: %s\n", error.what());
  return 1;
}
