// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

// From least to most in need of a reader's attention.
enum class Outcome : std::uint8_t {
  skipped,
  observed,
  unexposed,
  pass,
  known_defect,
  inconclusive,
  fail
};

std::string_view name_of(Outcome outcome);
Outcome outcome_named(std::string_view name);

// How an atomic was compiled, from best to worst. `none` where instructions were not read.
enum class Mechanism : std::uint8_t { none, native, cas_loop, lock };

const char* name_of(Mechanism mechanism);
Mechanism mechanism_named(std::string_view name);  // `none` for any other name

using Histogram = std::map<std::string, std::uint64_t>;

// Format 1 calls a negative control a twin.
inline constexpr const char* control_caught_key = "twin_caught";

struct Result {
  Outcome outcome = Outcome::fail;
  Mechanism mechanism = Mechanism::none;
  std::string message;
  // How it failed, in a word that a known defect can name. docs/known-defects.md lists them.
  std::string symptom;
  // The listed defect that explains the failure, or that was expected here and did not show.
  std::string defect;
  std::map<std::string, std::uint64_t> evidence;
  std::map<std::string, Histogram> histograms;
  // Of a failure, as data for its cause and its reproducer. docs/results.md lists the keys.
  std::map<std::string, std::string> facts;
  double seconds = 0;

  Result() = default;
  explicit Result(Outcome kind, std::string text = {}) : outcome(kind), message(std::move(text)) {}
};

inline constexpr const char* race_between_operations = "race-between-operations";

// Empty if it was not recorded.
std::string fact(const Result& result, const std::string& key);

// The other operations of a race that went wrong, if the file records them.
Names rivals_of(const Result& result);

Result observation(Mechanism mechanism);

inline Result failure(std::string symptom, std::string message) {
  Result result(Outcome::fail, std::move(message));
  result.symptom = std::move(symptom);
  return result;
}

}  // namespace atomicheck::detail
