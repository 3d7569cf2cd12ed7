// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/options.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "atomicheck/cli/command_line.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

struct TierSettings {
  const char* name;
  Effort effort;
  double timeout;
};

// In the order of Tier.
constexpr auto tiers = std::to_array<TierSettings>(
    {{"smoke", smoke_effort, 10}, {"release", release_effort, 10}, {"soak", soak_effort, 100}});

const TierSettings& settings_of(Tier tier) { return tiers.at(static_cast<std::size_t>(tier)); }

Tier parse_tier(const std::string& name) {
  for (const Tier tier : {Tier::smoke, Tier::release, Tier::soak}) {
    if (name == name_of(tier)) return tier;
  }
  throw InputError("--tier: '" + name + "' is not smoke, release or soak");
}

constexpr double longest_timeout = 86400;

constexpr const char* exit_codes =
    "Exit codes: 0 pass, 1 failure, 2 bad usage or a failed write, 3 no verdict.";

// CLI11 would wrap "-1" and read "010" as octal.
std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc{} || end != text.data() + text.size()) {
    throw InputError("--seed: '" + text + "' is not a whole number from 0 to 2^64 - 1");
  }
  return seed;
}

}  // namespace

const char* name_of(Tier tier) { return settings_of(tier).name; }

Effort Options::effort() const {
  Effort effort = settings_of(tier).effort;
  effort.tripwires = tier != Tier::smoke && !in_process;
  return effort;
}

std::optional<Options> parse_options(int argc, const char* const* argv, const std::string& version,
                                     const Help& help, const Rank& rank, double least_timeout) {
  Options options;
  options.rank = rank;
  options.program = std::filesystem::path(argv[0]).filename();
  std::optional<std::string> tier;
  std::optional<std::string> filter;
  std::optional<std::string> seed;
  std::optional<std::string> json;
  std::optional<std::string> reproducers;
  std::optional<double> timeout;
  std::vector<std::string> extras;
  const CommandLine command_line{
      .program = options.program,
      .description = help.purpose,
      .version = version,
      .footer = "Example: " + help.launcher + options.program + ' ' + help.example + '\n' +
                help.other_flags + '\n' + exit_codes,
      .options =
          {{"--tier", "smoke|release|soak", "How hard to try (default: release)", &tier},
           {"--filter", "REGEX", "Run the checks whose id contains a match", &filter},
           {"--seed", "N", "Seed of all random values (default: 1)", &seed},
           {"--list", "", "Print the ids of the checks, and run none", &options.list},
           {"--json", "FILE", "Write the results here; %r stands for the rank", &json},
           {"--reproducers", "DIR", "Write a program and a bug report for each fault that shows",
            &reproducers},
           {"--timeout", "SECONDS",
            "Fail a check that makes no progress for so long (default: 10 or more)", &timeout},
           {"--strict", "", "Fail on known defects and inconclusive checks too", &options.strict},
           {"--known-defects", "FILE", "Add the defects listed in this TOML file",
            &options.defect_files},
           {"--shard", "", "Divide the checks among the ranks of mpirun or srun", &options.shard},
           {"--in-process", "", "Run in one process and with no timeout, for debuggers",
            &options.in_process},
           {"--verbose", "", "Print every failure, and every check with its evidence",
            &options.verbose}},
      .last_value_wins = true,
      .extras = &extras};
  if (!parse_command_line(command_line, argc, argv)) return std::nullopt;

  if (tier) options.tier = parse_tier(*tier);
  if (seed) options.seed = parse_seed(*seed);
  options.filter = filter.value_or("");
  if (json && json->empty()) throw InputError("--json: the file name is empty");
  options.json = path_for(rank, json.value_or(""), "--json");
  if (reproducers && reproducers->empty()) throw InputError("--reproducers: the name is empty");
  options.reproducers = with_rank(reproducers.value_or(""), rank);
  if (rank.count > 1 && options.reproducers == reproducers) {
    options.reproducers += "/rank-" + std::to_string(rank.index);
  }
  options.is_timeout_given = timeout.has_value();
  options.timeout = timeout.value_or(std::max(settings_of(options.tier).timeout, least_timeout));
  if (!(options.timeout > 0 && options.timeout <= longest_timeout)) {
    throw InputError("--timeout: give more than 0 and at most 86400 seconds");
  }
  if (!options.json.empty()) require_distinct(options.json, options.defect_files);
  if (options.shard && !rank.is_count_known) {
    throw InputError(
        "--shard: the launcher does not tell the number of ranks; set ATOMICHECK_RANKS");
  }
  sort_extras(extras, "--gtest_", options.gtest_flags, options.kokkos_flags);
  return options;
}

}  // namespace atomicheck::detail
