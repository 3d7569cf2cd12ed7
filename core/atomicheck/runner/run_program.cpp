// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/run_program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "atomicheck/cli/command_line.hpp"
#include "atomicheck/cli/program.hpp"
#include "atomicheck/output/results_file.hpp"
#include "atomicheck/runner/filter_hint.hpp"
#include "atomicheck/runner/session.hpp"
#include "atomicheck/runner/shortage.hpp"
#include "atomicheck/runner/spin_time.hpp"
#include "atomicheck/runner/worker.hpp"
#include "atomicheck/support/own_files.hpp"

namespace atomicheck::detail {
namespace {

Help help_of(const Program& program) {
  Help help;
  if (program.suite == Suite::mpi) {
    help.purpose = "Checks Kokkos's atomics between the MPI ranks of a host, on shared memory.";
    help.launcher = "mpirun -n 2 ";
    help.example = "--json 'between-%r.json'";
  } else if (program.suite == Suite::codegen) {
    help.purpose =
        "Checks the instructions that Kokkos's atomics compile to, without running them.";
    help.example = "--filter /double --json codegen.json";
    help.other_flags = "GoogleTest's flags (--gtest_*) work too, if the build found it.";
  } else if (program.supersede_report != nullptr) {
    help.other_flags += "\nSo do GoogleTest's (--gtest_*), if the build found it.";
  }
  return help;
}

int list_ids(const Catalog& catalog) {
  for (const Check& check : catalog) fmt::print("{}\n", check.spec.id());
  if (catalog.empty()) fmt::print(stderr, "no check matches the filter\n");
  return catalog.empty() ? exit_nothing_ran : exit_pass;
}

// In turn, since neighbouring checks take about as long.
void keep_shard(Catalog& catalog, const Rank& rank) {
  Catalog own;
  for (std::size_t index = rank.index; index < catalog.size(); index += rank.count)
    own.push_back(std::move(catalog[index]));
  catalog = std::move(own);
}

bool only_lists(const Options& options) {
  const std::vector<std::string>& flags = options.gtest_flags;
  return options.list || std::find(flags.begin(), flags.end(), "--gtest_list_tests") != flags.end();
}

// A new start would lose a debugger's breakpoints, and leave an emulator of the processor behind.
bool races_host_threads(const Program& program, int argc, char** argv) {
  return program.suite != Suite::mpi && program.suite != Suite::codegen &&
         !is_among("--in-process", {argv, argv + argc}) &&
         program.runtime.describe().emulator.empty();
}

int select_and_run(Options options, const Program& program) {
  Catalog catalog = program.make_catalog();
  options.suite = program.suite;
  options.suite_checks = catalog.size();
  options.runtime = program.runtime;
  catalog = select(std::move(catalog), options.filter);
  if (catalog.empty())
    fmt::print(stderr, "{}", filter_hint(program.make_catalog(), options.filter));
  if (options.shard) keep_shard(catalog, options.rank);
  if (options.list) return list_ids(catalog);
  take_own_cores(options.rank, options.kokkos_flags);
  return program.run(options, catalog);
}

}  // namespace

int run_in_order(const Options& options, const Catalog& catalog) {
  if (!options.gtest_flags.empty()) throw InputError("this program takes no flags of GoogleTest's");
  Session session(catalog, options);
  session.expect(static_cast<int>(catalog.size()));
  for (std::size_t index = 0; index < catalog.size(); ++index) session.run(index);
  session.retry_inconclusive();
  return session.finish();
}

int run_program(int argc, char** argv, const Program& program) {
  if (races_host_threads(program, argc, argv) && shorten_spin_time())
    start_anew(own_program(), own_command());
  return exit_code_of("atomicheck", [&] {
    const ShortageWatch watch;
    Rank rank;
    Report unfinished;
    unfinished.environment = describe_run(program.runtime.describe(), rank);
    unfinished.suite = program.suite;
    const auto supersede_old_files = [&] {
      supersede(with_rank(last_value_of("--json", argc, argv), rank), results_kind(),
                results_text(unfinished));
      if (program.supersede_report != nullptr) program.supersede_report(argc, argv, rank);
    };
    std::optional<Options> options;
    try {
      rank = program.find_rank();
      unfinished.environment = describe_run(program.runtime.describe(), rank);
      const std::string version = fmt::format("atomicheck {}, for Kokkos {}", ATOMICHECK_VERSION,
                                              unfinished.environment.kokkos_version);
      options = parse_options(argc, argv, version, help_of(program), rank,
                              program.runtime.least_timeout());
      if (!options || print_kokkos_help(program.runtime, options->kokkos_flags))
        return int{exit_pass};
      if (!only_lists(*options)) supersede_old_files();
      return select_and_run(*options, program);
    } catch (const std::exception& error) {
      unfinished.error = cause_of(error);
      if (!options || !only_lists(*options)) supersede_old_files();
      throw;
    }
  });
}

}  // namespace atomicheck::detail
