// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// This process's place among those that one launcher, such as mpirun or srun, started. Needs no
// MPI.

#include <string>
#include <vector>

#include "atomicheck/results/environment.hpp"

namespace atomicheck::detail {

struct Rank {
  int index = 0;
  int count = 1;
  int local_index = 0;  // on this host
  int local_count = 1;
  bool has_launcher = false;
  bool is_count_known = true;  // if not, `count` is only the least that there can be
  std::string job = {};

  bool is_alone() const { return count == 1 && is_count_known; }
};

// From the launcher's variables. Throws an InputError if those make no sense.
Rank rank_from_environment();

// Empty if unknown. Throws nothing.
std::string job_from_environment();

// The build with this host, and this process's place in its job.
Environment describe_run(Environment build, const Rank& rank);

// Puts the rank in the place of %r.
std::string with_rank(std::string path, const Rank& rank);

// The same, for a path that a user has given. Throws an InputError if several ranks would write one
// file.
std::string path_for(const Rank& rank, const std::string& path, const std::string& flag);

// Where the launcher has left several ranks on the same cores, takes an equal part of them, and
// tells Kokkos how many that is.
void take_own_cores(const Rank& rank, std::vector<std::string>& kokkos_flags);

}  // namespace atomicheck::detail
