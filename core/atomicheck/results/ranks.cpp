// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/ranks.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdlib>

#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

// The names of its variables. An empty name is never set.
struct JobLauncher {
  const char* index;
  const char* count;
  const char* local_index;
  const char* local_count;
  std::array<const char*, 3> job;
};

// The user's word, for a launcher that tells no rank or no count.
constexpr JobLauncher by_hand{"ATOMICHECK_RANK", "ATOMICHECK_RANKS", "", "", {"", "", ""}};

// A batch script has SLURM_PROCID too, but is in no step, so it has no count.
constexpr JobLauncher slurm{"SLURM_PROCID",
                            "SLURM_STEP_NUM_TASKS",
                            "SLURM_LOCALID",
                            "SLURM_STEP_TASKS_PER_NODE",
                            {"SLURM_JOB_ID", "SLURM_STEP_ID", ""}};

// One launcher may run inside another, and its tasks then inherit that one's variables. So the
// innermost comes first.
constexpr auto launchers = std::to_array<JobLauncher>({
    by_hand,
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE",
     {"PMIX_NAMESPACE", "", ""}},
    {"PMI_RANK",
     "PMI_SIZE",
     "MPI_LOCALRANKID",
     "MPI_LOCALNRANKS",
     {"PMI_JOBID", "FLUX_JOB_ID", "PALS_APID"}},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_TASK_LOCAL_ID", "", {"FLUX_JOB_ID", "", ""}},
    {"PALS_RANKID", "", "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE", {"PALS_APID", "", ""}},
    {"PMIX_RANK", "", "", "", {"PMIX_NAMESPACE", "", ""}},
});

bool is_set(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr && *text != '\0';
}

// Slurm writes "4(x2),3", of which the first number serves.
int number_in(const char* variable, int otherwise) {
  constexpr int most_ranks = 1000000;
  if (!is_set(variable)) return otherwise;
  const std::string_view text = std::getenv(variable);
  int number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{} ||
      number < 0 || number > most_ranks) {
    throw InputError(
        fmt::format("{} is '{}', and not a number from 0 to a million", variable, text));
  }
  return number;
}

Rank rank_under(const JobLauncher& launcher) {
  const char* count = is_set(launcher.count) ? launcher.count : by_hand.count;
  Rank rank;
  rank.index = number_in(launcher.index, 0);
  rank.count = number_in(count, rank.index + 1);
  rank.local_index = number_in(launcher.local_index, 0);
  rank.local_count = number_in(launcher.local_count, 1);
  rank.has_launcher = true;
  rank.is_count_known = is_set(count);
  if (rank.index >= rank.count) {
    throw InputError(fmt::format("{} is not below {}", launcher.index, count));
  }
  for (const char* part : launcher.job) {
    if (is_set(part)) rank.job += (rank.job.empty() ? "" : ".") + std::string(std::getenv(part));
  }
  return rank;
}

}  // namespace

Rank rank_from_environment() {
  const bool in_slurm_step = is_set(slurm.index) && is_set(slurm.count);
  for (const JobLauncher& launcher : launchers) {
    if (!is_set(launcher.index)) continue;
    // srun's plugins set the variables of PALS and PMIx too, and srun knows the count.
    if (!is_set(launcher.count) && in_slurm_step &&
        number_in(launcher.index, 0) == number_in(slurm.index, 0)) {
      break;
    }
    return rank_under(launcher);
  }
  return in_slurm_step ? rank_under(slurm) : Rank();
}

std::string job_from_environment() {
  try {
    return rank_from_environment().job;
  } catch (const InputError&) {
    return {};
  }
}

Environment describe_run(Environment build, const Rank& rank) {
  Environment environment = std::move(build);
  describe_host(environment);
  environment.rank = rank.index;
  environment.ranks = rank.count;
  environment.ranks_known = rank.is_count_known;
  environment.job = rank.job;
  return environment;
}

std::string with_rank(std::string path, const Rank& rank) {
  for (std::size_t at = 0; (at = path.find("%r", at)) != std::string::npos;) {
    path.replace(at, 2, std::to_string(rank.index));
  }
  return path;
}

std::string path_for(const Rank& rank, const std::string& path, const std::string& flag) {
  const bool has_rank = path.find("%r") != std::string::npos;
  if (rank.count > 1 && !path.empty() && !has_rank) {
    throw InputError(fmt::format("{}: {}{} ranks would write one file; put %r in its name", flag,
                                 rank.is_count_known ? "" : "at least ", rank.count));
  }
  if (has_rank && !rank.has_launcher) {
    fmt::print(stderr,
               "{}: no launcher has told this process its rank, so %r is 0. If there are several "
               "processes, set ATOMICHECK_RANK and ATOMICHECK_RANKS.\n",
               flag);
  }
  return with_rank(path, rank);
}

void take_own_cores(const Rank& rank, std::vector<std::string>& kokkos_flags) {
  cpu_set_t own;
  cpu_set_t launchers_cores;
  if (rank.local_count < 2 || sched_getaffinity(0, sizeof own, &own) != 0 ||
      sched_getaffinity(getppid(), sizeof own, &launchers_cores) != 0 ||
      !CPU_EQUAL(&own, &launchers_cores)) {
    return;
  }
  const int share = CPU_COUNT(&own) / rank.local_count;
  if (share == 0 || rank.local_index >= rank.local_count) return;
  for (int core = 0, place = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &own) && place++ / share != rank.local_index) CPU_CLR(core, &own);
  }
  sched_setaffinity(0, sizeof own, &own);
  // OpenMP counted the cores when the program was loaded. Of two such flags Kokkos takes the last.
  if (std::getenv("OMP_NUM_THREADS") == nullptr) {
    kokkos_flags.insert(kokkos_flags.begin(), fmt::format("--kokkos-num-threads={}", share));
  }
}

}  // namespace atomicheck::detail
