// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/options.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>

#include "atomicheck/cli/command_line.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::bench {
namespace {

// The value of --benchmark_NAME among these words, or else of Google Benchmark's variable for it.
std::string benchmark_setting(std::string name, const std::vector<std::string>& words) {
  const std::string value = last_value_of("--benchmark_" + name, words);
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  const char* variable = std::getenv(("BENCHMARK_" + name).c_str());
  return value.empty() && variable != nullptr ? variable : value;
}

std::vector<Option> problem_options(ProblemFlags& flags) {
  return {
      {"--op", "OP", "Your problem: sum, min, max or count (default: sum)", &flags.op},
      {"--type", "TYPE", "Its type, such as float or int64_t (default: double)", &flags.type},
      {"--components", "N", "Its values in each item and cell (default: 1)", &flags.components},
      {"--cells", "N", "Its cells (default: 1024, or what the file of keys needs)", &flags.cells},
      {"--items", "N", "Its items (default: 2^21 on a host, 2^26 on a device)", &flags.items},
      {"--keys", "KIND", "Its keys: uniform (default), zipf, sorted, local, deposit or assembly",
       &flags.keys},
      {"--keys-file", "FILE", "Its keys, one whole number a line", &flags.keys_file}};
}

}  // namespace

std::optional<BenchOptions> parse_bench_options(int argc, char** argv, const std::string& version,
                                                const Rank& rank, bool has_own_rows) {
  BenchOptions options;
  std::optional<double> budget;
  std::optional<std::string> datatype;
  std::optional<int> block_size;
  std::optional<std::string> json;
  std::optional<std::string> against;
  ProblemFlags problem;
  bool quick = false;
  std::vector<std::string> extras;
  const std::string program = std::filesystem::path(argv[0]).filename();
  CommandLine command_line{
      .program = program,
      .description =
          has_own_rows ? "Times Kokkos's atomics, and says which way to reduce by key is fastest."
                       : "Times atomic adds from each MPI rank of a host into the memory of each.",
      .version = version,
      .footer = (has_own_rows ? "Example: " : "Example: mpirun -n 2 ") + program +
                (has_own_rows ? " --type double --components 3 --cells 200000 --keys local\n"
                              : " --json bench.json\n") +
                "Google Benchmark's flags (--benchmark_*) and Kokkos's (--kokkos-*) work too.\n"
                "Exit codes: 0 all results right, 1 a wrong result, 2 bad usage or a failed write, "
                "3 nothing ran.",
      .options = {{"--all", "", "Run every row, not only the default selection", &options.all},
                  {"--filter", "REGEX", "Run the rows, among all, whose names have a match",
                   &options.filter},
                  {"--list", "", "Print the names of the selected rows, and run none",
                   &options.lists_names},
                  {"--json", "FILE", "Write the rates for atomicheck-gate; %r becomes the rank",
                   &json},
                  {"--quick", "", "Verify each row once on a few items, and time none", &quick},
                  {"--budget", "SECONDS", "Time of one repetition (default: 0.002)", &budget}},
      .extras = &extras};
  if (has_own_rows) {
    command_line.options.insert(
        command_line.options.end(),
        {{"--against", "PROGRAM", "Time this build in turns with another build's atomicheck-bench",
          &against},
         {"--serve", "", "Time the rows that a program with --against asks for", &options.serves},
         {"--datatype", "TYPE",
          "Only streaming add, of int32, int64, float16, bfloat16, float32 or double (default: "
          "all)",
          &datatype},
         {"--buffer-size", "SIZE",
          "Only streaming add, on a buffer such as 4GiB (default: what the budget allows)",
          &options.streams.buffer_bytes},
         {"--block-size", "N",
          "Only streaming add, with so many threads in a device's team (default: 512)",
          &block_size}});
    for (const Option& option : problem_options(problem)) command_line.options.push_back(option);
  }
  if (!parse_command_line(command_line, argc, argv)) return std::nullopt;

  if (budget && !(*budget >= 1e-4 && *budget <= 60)) {
    throw InputError("--budget: give from 0.0001 to 60 seconds");
  }
  if (block_size && (*block_size < 1 || *block_size > 1 << 20)) {
    throw InputError("--block-size: give from 1 to 1048576 threads");
  }
  options.only_streams = datatype || block_size || options.streams.buffer_bytes;
  options.all = options.all || !has_own_rows;
  options.problem = problem_from(problem);
  if (options.problem && options.only_streams) {
    throw InputError(
        "--datatype, --buffer-size and --block-size are for streaming add alone. A reduction takes "
        "--type.");
  }
  options.streams.datatype = datatype.value_or("");
  options.streams.block_size = block_size.value_or(options.streams.block_size);
  options.budget = Seconds(quick ? 0 : budget.value_or(0.002));
  if (quick) options.benchmark_flags.emplace_back("--benchmark_repetitions=1");
  sort_extras(extras, "--benchmark_", options.benchmark_flags, options.kokkos_flags);

  const std::vector<std::string>& flags = options.benchmark_flags;
  options.list =
      options.lists_names || std::any_of(flags.begin(), flags.end(), [](const std::string& flag) {
        return flag == "--benchmark_list_tests" || flag == "--benchmark_list_tests=true";
      });
  if (json && (json->empty() || !last_value_of("--benchmark_out", flags).empty()))
    throw InputError("--json needs the name of a file, and takes the place of --benchmark_out");
  if (options.filter && !last_value_of("--benchmark_filter", flags).empty())
    throw InputError("--filter takes the place of --benchmark_filter: give one of them");
  options.output = path_for(rank, json.value_or(benchmark_setting("out", flags)),
                            json ? "--json" : "--benchmark_out");
  options.output_format = json ? "json" : benchmark_setting("out_format", flags);
  options.prints_summary = benchmark_setting("format", flags).empty();
  options.words.assign(argv, argv + argc);
  options.against = against.value_or("");
  if (against && (against->empty() || quick || options.output_format == "console" ||
                  options.output_format == "csv"))
    throw InputError("--against needs the name of a program, times the rows, and writes only JSON");
  return options;
}

std::string output_among(const std::vector<std::string>& words) {
  const std::string json = last_value_of("--json", words);
  return json.empty() ? benchmark_setting("out", words) : json;
}

}  // namespace atomicheck::detail::bench
