// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <cstdio>

#include "atomicheck/cli/command_line.hpp"
#include "atomicheck/cli/program.hpp"
#include "atomicheck/output/results_file.hpp"
#include "atomicheck/support/files.hpp"
#include "scan/output.hpp"
#include "scan/readers.hpp"
#include "scan/scratch.hpp"

namespace atomicheck::detail::scan {
namespace {

int run(int argc, char** argv) {
  Names files;
  Names benchmark_files;
  std::optional<std::string> json;
  const CommandLine command_line{
      .program = "atomicheck-scan",
      .description =
          "Lists the atomics of a built program or library, and says which of them are loops or "
          "take a lock.",
      .version = "atomicheck-scan " ATOMICHECK_VERSION,
      .footer =
          "Example: atomicheck-scan ./app libsolver.so --json scan.json\n"
          "Exit codes: 0 all code was read, 2 unusable input, 3 some code was not read.",
      .options = {
          {"files", "FILE", "Programs, libraries or object files", &files},
          {"--json", "FILE", "Write a results file for atomicheck-gate", &json},
          {"--benchmarks", "FILE",
           "Quote the costs that this file of atomicheck-bench measured; repeat for several",
           &benchmark_files}}};
  if (!parse_command_line(command_line, argc, argv)) return exit_pass;

  report_stopping_signals();
  const auto write = [&](Report report) {
    report.program = "atomicheck-scan";
    for (const std::string& file : files) report.program += ' ' + shell_word(file);
    if (json) write_results(*json, report);
  };
  if (json) require_distinct(*json, benchmark_files);
  // So that no earlier file outlives a scan that fails.
  const auto write_unfinished = [&](const std::string& cause) {
    Findings none;
    none.unread = {cause};
    write(report_of(none));
  };
  write_unfinished("the scan was stopped before its end, as by a time limit");

  Findings findings;
  std::vector<Run> benchmarks;
  try {
    benchmarks = read_runs(benchmark_files, 0);
    for (const Run& benchmark : benchmarks) {
      if (!benchmark.is_benchmark)
        throw InputError(benchmark.path + " is not from atomicheck-bench");
    }
    for (const std::string& file : files) scan_file(file, findings);
    find_hazards(files, findings);
  } catch (const std::exception& error) {
    write_unfinished(cause_of(error));
    throw;
  }
  write(report_of(findings));
  std::fputs(findings_text(findings, benchmarks).c_str(), stdout);
  return findings.unread.empty() ? exit_pass : exit_nothing_ran;
}

}  // namespace
}  // namespace atomicheck::detail::scan

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return exit_code_of("atomicheck-scan", [&] { return scan::run(argc, argv); });
}
