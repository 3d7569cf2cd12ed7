// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <utility>

#include "atomicheck/bench/harness.hpp"
#include "atomicheck/bench/program.hpp"
#include "atomicheck/runner/runtime.hpp"
#include "atomicheck/runner/worker.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::bench {
namespace {

Rows make_rows(const BenchOptions& options) {
  Rows rows;
  add_limits(rows);
  if (!options.only_streams) {
    std::map<int, Rows> rows_by_type;
    [&]<int... Share>(std::integer_sequence<int, Share...>) {
      (add_share_of_types<Share>(rows_by_type, options.problem), ...);
    }
    (std::make_integer_sequence<int, ATOMICHECK_SHARES>{});
    for (const auto& [type, own] : rows_by_type) rows.insert(rows.end(), own.begin(), own.end());
    if (!options.problem) add_scatters(rows);
  }
  if (!options.problem) {
    add_streams(rows, options.streams);
  } else if (rows.back().name.kind() != "reduce") {
    throw InputError(why_not_timed(*options.problem));
  }
  add_probes_of_disturbances(rows);
  // Beside a device, the host's rows would only double the wait.
  const std::string default_space = rows.front().name.axis("space");
  for (Row& row : rows) {
    row.by_default &= row.name.axis("space") == default_space || row.name.kind() == "stream" ||
                      row.name.kind() == "bandwidth";
  }
  return rows;
}

int run(const BenchOptions& options, Environment& environment) {
  start_google_benchmark(options);
  require_kokkos_starts(kokkos_runtime, options.kokkos_flags);  // here it would abort
  start_kokkos(options.kokkos_flags, environment);
  const std::shared_ptr<void> running(nullptr, [](void* /*nothing*/) { stop_kokkos(); });
  return measure(select_rows(make_rows(options), options), options, environment);
}

}  // namespace
}  // namespace atomicheck::detail::bench

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return bench::run_bench_program(argc, argv, {"atomicheck-bench", kokkos_runtime, bench::run});
}
