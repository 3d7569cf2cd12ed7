// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/space/cores.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

#include "atomicheck/support/text.hpp"

// Weak, since a Kokkos without OpenMP links no such runtime.
extern "C" {
[[gnu::weak]] int omp_get_proc_bind();
[[gnu::weak]] int omp_get_num_places();
[[gnu::weak]] int omp_get_place_num_procs(int place);
[[gnu::weak]] void omp_get_place_proc_ids(int place, int* processors);
}

namespace atomicheck::detail {
namespace {

// Version 2 writes "max" for no quota, and version 1 writes -1.
std::optional<double> quota_of_group(const std::filesystem::path& folder) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

cpu_set_t allowed_cores() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  const bool is_bound = omp_get_num_places != nullptr && omp_get_proc_bind() != 0;
  for (int place = 0; is_bound && place < omp_get_num_places(); ++place) {
    std::vector<int> own(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, own.data());
    for (const int core : own) CPU_SET(core, &cores);
  }
  if (CPU_COUNT(&cores) == 0) sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

std::optional<double> cpu_quota(const std::filesystem::path& root) {
  std::optional<double> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // Such as "0::/job/step" in version 2, and "3:cpu,cpuacct:/job/step" in version 1.
  for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                               std::getline(groups, controllers, ':') &&
                                               std::getline(groups, group);) {
    if (!controllers.empty() && !is_among("cpu", split_at(',', controllers))) continue;
    // A container may see its own group at the top, and none of the folders on the way.
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    for (const std::string& part : split_at('/', group)) {
      const std::optional<double> quota = quota_of_group(folder /= part);
      if (quota && (!least || quota < least)) least = quota;
    }
  }
  return least;
}

int usable_cores() {
  const cpu_set_t cores = allowed_cores();
  // A mask of more cores than cpu_set_t holds cannot be read.
  const int count = CPU_COUNT(&cores) == 0 ? CPU_SETSIZE : CPU_COUNT(&cores);
  const std::optional<double> quota = cpu_quota();
  return quota ? std::min(count, std::max(2, static_cast<int>(std::ceil(*quota)))) : count;
}

}  // namespace atomicheck::detail
