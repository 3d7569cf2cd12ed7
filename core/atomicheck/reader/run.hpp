// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A results file as the gate keeps it.

#include <ctime>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "atomicheck/results/environment.hpp"
#include "atomicheck/results/measurement.hpp"
#include "atomicheck/results/report.hpp"

namespace atomicheck::detail {

// An entry without its evidence and its time. Files in which a check ended alike share one, since a
// thousand of them repeat it.
struct StoredEntry : Entry {
  std::string id;
  std::size_t id_number = 0;  // counts the ids in the order in which they were first read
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
  std::vector<const StoredEntry*> checks;
  std::shared_ptr<const void> owner_of_checks;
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
  bool waives(const Entry& check) const {
    return suite == Suite::race_check && check.result.outcome == Outcome::skipped;
  }
  // Whether one could be the baseline of the other, on the right platform.
  bool is_of_same_kind(const Run& other) const {
    return is_benchmark == other.is_benchmark &&
           (suite == other.suite || !(is_about_kernels() || other.is_about_kernels()));
  }
  // Such as "Kokkos 5.2.2 OPENMP, GNU 12.2.0, x86_64".
  std::string build_text() const;
  // Such as "rank 3 on node17 (results-3.json)".
  std::string name() const;
  // The shell command that runs one of its checks or rows again. Empty if only the application can.
  std::string replay(const std::string& id) const;
};

using Group = std::vector<const Run*>;

Group group_of(const std::vector<Run>& runs);

// In the order in which the keys first appear.
template <class KeyOf, class Less = std::less<>>
std::vector<Group> group_by(const Group& runs, const KeyOf& key_of, const Less& less = {}) {
  std::map<decltype(key_of(*runs.front())), std::size_t, Less> places(less);
  std::vector<Group> groups;
  for (const Run* run : runs) {
    const auto [place, is_new] = places.try_emplace(key_of(*run), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(run);
  }
  return groups;
}

struct Runs {
  std::vector<Run> current;
  std::vector<Run> baseline;
};

// Keeps the evidence of the first `detailed` files. Throws an InputError that names file and cause.
std::vector<Run> read_runs(const std::vector<std::string>& paths, std::size_t detailed);

}  // namespace atomicheck::detail
