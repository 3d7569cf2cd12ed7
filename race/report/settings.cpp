// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/settings.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "atomicheck/race_check/runtime.hpp"
#include "atomicheck/support/input_error.hpp"
#include "race/report/gpus.hpp"

namespace atomicheck::race {
namespace {

std::string text_in(const char* variable) {
  const char* const text = std::getenv(variable);
  return text == nullptr ? "" : text;
}

int number_in(const char* variable, int least, int most, int otherwise) {
  const std::string text = text_in(variable);
  if (text.empty()) return otherwise;
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || *end != '\0' || number < least || number > most) {
    throw detail::InputError(
        fmt::format("{} is '{}', and not a number from {} to {}", variable, text, least, most));
  }
  return number;
}

Settings read_settings() {
  Settings all;
  all.results = text_in("ATOMICHECK_RESULTS");
  // The application may change its folder.
  if (!all.results.empty()) all.results = std::filesystem::absolute(all.results);
  all.waivers = text_in("ATOMICHECK_WAIVERS");
  all.team_size = number_in("ATOMICHECK_TEAM_SIZE", 1, largest_team, all.team_size);
  all.has_gpu_teams = number_in("ATOMICHECK_GPU_TEAMS", 0, 1, 0) == 1;
  all.has_strict_fences = number_in("ATOMICHECK_STRICT_FENCES", 0, 1, 0) == 1;
  if (const std::string gpu = text_in("ATOMICHECK_ATOMICS"); !gpu.empty())
    all.gpu = &gpu_named(gpu, "ATOMICHECK_ATOMICS");
  return all;
}

}  // namespace

const Settings& settings() {
  static const Settings& all = *new Settings(read_settings());
  return all;
}

}  // namespace atomicheck::race
