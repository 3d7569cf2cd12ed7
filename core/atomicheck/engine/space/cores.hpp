// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The cores that this process may use, as a launcher or a container limits them.

#include <sched.h>

#include <filesystem>
#include <optional>

namespace atomicheck::detail {

// The affinity mask. Under OMP_PROC_BIND, OpenMP narrows that of the main thread to one place, and
// these are then the cores of all its places.
cpu_set_t allowed_cores();

// The least CPU quota, in cores, of this process's control group and those above it. /proc and
// /sys are looked for in `root`.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

// How many threads can run at once. Under any quota two can, for a part of each period.
int usable_cores();

}  // namespace atomicheck::detail
