// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A results file as the gate keeps it. Texts are pooled, since a thousand files repeat them.

#include <cstdint>
#include <ctime>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "atomicheck/results/environment.hpp"
#include "atomicheck/results/measurement.hpp"
#include "atomicheck/results/report.hpp"

namespace atomicheck::detail {

using Text = std::uint32_t;  // 0 is the empty one

class TextPool {
 public:
  TextPool() { add(""); }
  TextPool(const TextPool&) = delete;
  TextPool& operator=(const TextPool&) = delete;

  Text add(std::string_view text) {
    if (const auto found = numbers_.find(text); found != numbers_.end()) return found->second;
    const auto number = static_cast<Text>(texts_.size());
    numbers_.emplace(texts_.emplace_back(text), number);
    return number;
  }
  const std::string& operator[](Text text) const { return texts_[text]; }

  // Of the id of a check that some run has.
  const CheckSpec& spec(Text id) const { return specs_.at(id).spec; }
  const CheckSpec& spec(std::string_view id) const { return spec(numbers_.at(id)); }
  struct Known {
    CheckSpec spec;
    bool is_declared = false;  // by a file, which outranks what an older one's id tells
  };
  Known& known(Text id) { return specs_[id]; }

 private:
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, Text> numbers_;
  std::unordered_map<Text, Known> specs_;
};

struct Checked {
  Text id = 0;
  Text message = 0;
  Text defect = 0;
  Text symptom = 0;
  Outcome outcome = Outcome::fail;
  Mechanism mechanism = Mechanism::none;
};

struct Run {
  std::string path;
  std::size_t digest = 0;  // of the file's bytes
  Environment environment;
  bool is_benchmark = false;
  bool complete = true;
  bool partial = false;  // a filter left checks out
  bool shard = false;
  bool strict = false;
  bool failed = false;           // by its own verdict
  std::string no_verdict;        // why it has none, or would have none without its failures
  std::optional<Suite> suite;    // none for benchmarks, and in files of version 0.1
  std::size_t suite_checks = 0;  // before any filter or shard; 0 if the file does not say
  int ranks_on_host = 0;         // that its checks or rows between ranks need
  std::string program;
  std::string filter;
  std::vector<std::string> defect_files;
  std::vector<DefectText> defects;  // that showed; none in files of version 0.1
  std::vector<Checked> checks;
  std::map<std::size_t, std::map<std::string, std::string>> facts;  // by place in `checks`
  std::vector<std::string> evidence;  // of each check, as JSON; only where the report will show it
  Measurements rows;
  std::optional<Environment> paired_with;  // the build that they were timed in turns with
  Names lost_rows;                         // that only that build has

  // Runs with the same platform are compared with each other, whatever their Kokkos.
  std::string platform() const;
  std::string toolchain() const;
  // The toolchain, and the versions and options of the compiler and of Kokkos.
  std::string build() const;
  // The platform, the processors and the thread counts: speeds are compared only within it.
  std::string hardware() const;
  std::time_t start() const;  // 0 if the file has no such time
  bool is_one_of_several_ranks() const;
  bool ran_something() const;
  // In its ids.
  bool has_users_names() const {
    return suite == Suite::user_type || suite == Suite::user_kernel || suite == Suite::scan;
  }
  // Whether it is from one of the programs that take --filter and --tier.
  bool takes_filter() const { return !is_benchmark && !program.empty() && suite != Suite::scan; }
  // Whether its checks are of an application's kernels, and not of calls on types.
  bool is_about_kernels() const {
    return suite == Suite::scan || suite == Suite::user_kernel || suite == Suite::race_check;
  }
  // The race checker skips only the findings that the application's own file waives.
  bool waives(const Checked& check) const {
    return suite == Suite::race_check && check.outcome == Outcome::skipped;
  }
  // Of the check at this place in `checks`. Empty if it has no such fact.
  std::string fact(std::size_t place, const std::string& key) const;
  // Such as "Kokkos 5.2.2 OPENMP, GNU 12.2.0, x86_64".
  std::string build_text() const;
  // Such as "rank 3 on node17 (results-3.json)".
  std::string name() const;
  // The shell command that runs one of its checks or rows again. Empty if only the application can.
  std::string replay(const std::string& id) const;
};

using Group = std::vector<const Run*>;

Group group_of(const std::vector<Run>& runs);

struct Runs {
  TextPool texts;
  std::vector<Run> current;
  std::vector<Run> baseline;
};

// Keeps the evidence of the first `detailed` files. Throws an InputError that names file and cause.
std::vector<Run> read_runs(const std::vector<std::string>& paths, std::size_t detailed,
                           TextPool& texts);

}  // namespace atomicheck::detail
