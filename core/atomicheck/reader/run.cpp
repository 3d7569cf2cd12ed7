// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/reader/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

std::string Run::platform() const {
  return fmt::format("{}\n{}\n", environment.build_lane, environment.architecture);
}

std::string Run::toolchain() const {
  return fmt::format("{}{}\n{}\n{}\n", platform(), environment.kokkos_devices, environment.compiler,
                     environment.compiler_flags);
}

std::string Run::build() const {
  return fmt::format("{}{}\n{}\n{}\n", toolchain(), environment.compiler_version,
                     environment.kokkos_version, environment.kokkos_options);
}

std::string Run::hardware() const {
  return fmt::format("{}{}\n{}\n{}\n{}\n{}\n", platform(), environment.cpu, environment.gpu,
                     environment.emulator, environment.gpu_emulator, environment.threads);
}

std::time_t Run::start() const {
  std::tm time{};
  std::istringstream text(environment.started);
  return text >> std::get_time(&time, "%Y-%m-%dT%H:%M:%S") ? timegm(&time) : 0;
}

bool Run::is_one_of_several_ranks() const {
  return environment.ranks > 1 || !environment.ranks_known;
}

bool Run::ran_something() const {
  return !rows.empty() || std::ranges::any_of(checks, [&](const Entry* check) {
    return check->result.outcome != Outcome::skipped || waives(*check);
  });
}

// A scan knows neither the Kokkos nor the compiler.
std::string Run::build_text() const {
  const Environment& own = environment;
  Names parts;
  if (!own.build_lane.empty()) parts.push_back("lane " + own.build_lane);
  if (!own.kokkos_version.empty())
    parts.push_back(fmt::format("Kokkos {} {}", own.kokkos_version, own.kokkos_devices));
  if (!own.compiler.empty()) parts.push_back(own.compiler + ' ' + own.compiler_version);
  parts.push_back((own.gpu.empty() ? own.architecture : own.gpu) +
                  (own.is_emulated() ? " (emulated)" : ""));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string Run::name() const {
  const std::string rank =
      is_one_of_several_ranks() ? fmt::format("rank {} on ", environment.rank) : "";
  return fmt::format("{}{} ({})", rank, environment.host, path);
}

Group group_of(const std::vector<Run>& runs) {
  Group group(runs.size());
  std::transform(runs.begin(), runs.end(), group.begin(), [](const Run& run) { return &run; });
  return group;
}

}  // namespace atomicheck::detail
