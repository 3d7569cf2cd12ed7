// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/program.hpp"

#include "atomicheck/bench/bench_file.hpp"
#include "atomicheck/bench/paired.hpp"
#include "atomicheck/cli/program.hpp"
#include "atomicheck/runner/shortage.hpp"
#include "atomicheck/runner/worker.hpp"
#include "atomicheck/support/own_files.hpp"

namespace atomicheck::detail::bench {

int run_bench_program(int argc, char** argv, const BenchProgram& program) {
  return exit_code_of(program.name, [&] {
    const ShortageWatch watch;
    Rank rank;
    Environment environment = describe_run(program.runtime.describe(), rank);
    const auto supersede_old_file = [&](const std::string& reason) {
      supersede(with_rank(output_among({argv + 1, argv + argc}), rank), benchmarks_kind(),
                file_without_rows(environment, reason));
    };
    std::optional<BenchOptions> options;
    const auto writes_file = [&] {
      return !(options && options->list) && !is_among("--serve", {argv, argv + argc});
    };
    try {
      rank = program.find_rank();
      environment = describe_run(program.runtime.describe(), rank);
      options = parse_bench_options(
          argc, argv, std::string(program.name) + ' ' + environment.atomicheck_version, rank,
          program.has_own_rows);
      if (!options || print_kokkos_help(program.runtime, options->kokkos_flags))
        return int{exit_pass};
      if (writes_file()) supersede_old_file(incomplete_run);
      if (writes_file() && !options->against.empty()) return time_in_turns(*options, environment);
      take_own_cores(rank, options->kokkos_flags);
      return program.run(*options, environment);
    } catch (const std::exception& error) {
      if (writes_file()) supersede_old_file(cause_of(error));
      throw;
    }
  });
}

}  // namespace atomicheck::detail::bench
