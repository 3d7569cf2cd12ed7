// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// How much of the suite the runs cover, and whether that is what the policy requires.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "atomicheck/reader/older_files.hpp"
#include "atomicheck/support/text.hpp"
#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

// The checks of one run, or of all shards of one job, or of all ranks of an application.
struct Coverage {
  const Run* first = nullptr;
  std::size_t checks = 0;
  bool is_whole = true;  // it has every check of its program
  std::set<std::string> passed_spaces;
  std::set<std::string> emulated_spaces;  // in at least one of the shards
  bool ran_something = false;
  std::optional<Suite> suite;
};

Coverage coverage_of(const Group& runs, bool with_spaces) {
  Coverage coverage;
  const Run& first = *(coverage.first = runs.front());
  std::unordered_set<std::size_t> ids;
  std::set<int> ranks;
  for (const Run* run : runs) {
    ranks.insert(run->environment.rank);
    coverage.is_whole &= run->complete && !run->partial;
    coverage.ran_something |= run->ran_something();
    for (const StoredEntry* check : run->checks) {
      ids.insert(check->id_number);
      if (!with_spaces) continue;
      const std::string& space = check->spec.space;
      if (check->result.outcome == Outcome::pass) coverage.passed_spaces.insert(space);
      if (!run->environment.emulator_of(space).empty()) coverage.emulated_spaces.insert(space);
    }
  }
  coverage.checks = ids.size();
  coverage.is_whole &= coverage.checks >= first.suite_checks &&
                       (!first.shard || std::ssize(ranks) >= first.environment.ranks);
  coverage.suite = suite_of(runs);
  return coverage;
}

std::vector<Coverage> coverages_of(const std::vector<Group>& jobs, const Policy& policy) {
  std::vector<Coverage> coverages;
  const auto add = [&](const Group& runs) {
    coverages.push_back(coverage_of(runs, !policy.spaces.empty()));
  };
  for (const Group& job : jobs) {
    if (job.front()->is_benchmark) continue;
    if (job.front()->shard || job.front()->suite == Suite::race_check) {
      add(job);
    } else {
      for (const Run* run : job) add({run});
    }
  }
  return coverages;
}

const char* words_for(std::optional<Suite> suite) {
  if (!suite) return " of another program";
  switch (*suite) {
    case Suite::full: return "";
    case Suite::short_type_list: return " of a short type list";
    case Suite::mpi: return " between processes";
    case Suite::codegen: return " of instructions";
    case Suite::user_type: return " of a user's type";
    case Suite::user_kernel: return " of a user's kernel";
    case Suite::scan: return " of a scanned binary";
    case Suite::race_check: return " of an application's kernels";
    case Suite::planted: return " of planted faults";
  }
  return "";
}

std::string extent_of(const Coverage& coverage) {
  const std::size_t all = coverage.first->suite_checks;
  if (coverage.checks < all) {
    return fmt::format("{} of {} checks{}", with_commas(coverage.checks), with_commas(all),
                       words_for(coverage.suite));
  }
  // The part of a file of version 0.1 does not show which suite it is from.
  const bool knows_suite = coverage.is_whole || coverage.first->suite;
  return counted(coverage.checks, "check") +
         (knows_suite ? words_for(coverage.suite) : " of a filtered or incomplete run");
}

bool is_whole_suite(const Coverage& coverage) {
  return coverage.is_whole && coverage.suite == Suite::full;
}

// A lane is a build of its own, which may have the short type list or only instruction checks.
bool is_whole_lane(const Coverage& coverage) {
  return coverage.is_whole && (coverage.suite == Suite::full || coverage.suite == Suite::codegen ||
                               coverage.suite == Suite::short_type_list);
}

}  // namespace

std::vector<std::string> judge_requirements(const std::vector<Group>& jobs, const Policy& policy,
                                            Findings& findings) {
  const std::vector<Coverage> coverages = coverages_of(jobs, policy);
  const std::string tier = policy.tier.empty() ? "" : " at the " + policy.tier + " tier or above";
  const auto require = [&](const std::string& subject, const char* what, const auto& is_met_by,
                           const char* hint = "") {
    for (const Coverage& coverage : coverages) {
      if (rank_of_tier(coverage.first->environment.tier) >= rank_of_tier(policy.tier) &&
          coverage.ran_something && is_met_by(coverage)) {
        return;
      }
    }
    findings.block(Kind::required, subject,
                   fmt::format("there is no complete, unfiltered run of {}{}{}", what, tier, hint));
  };
  for (const std::string& space : policy.spaces) {
    const auto is_refused = [&](const Coverage& coverage) {
      return !policy.allow_emulated && coverage.emulated_spaces.contains(space);
    };
    require(
        "space " + space, "the whole suite on it",
        [&](const Coverage& coverage) {
          return is_whole_suite(coverage) && coverage.passed_spaces.contains(space) &&
                 !is_refused(coverage);
        },
        std::ranges::any_of(coverages, is_refused)
            ? "; an emulated run counts only with allow_emulated"
            : "");
  }
  for (const std::string& lane : policy.build_lanes) {
    require("lane " + lane, "it", [&](const Coverage& coverage) {
      return is_whole_lane(coverage) && coverage.first->environment.build_lane == lane;
    });
  }
  if (!policy.tier.empty()) require("tier " + policy.tier, "the whole suite", is_whole_suite);

  std::vector<std::string> partial;
  for (const Coverage& coverage : coverages) {
    if (is_whole_suite(coverage)) continue;
    const std::string extent = extent_of(coverage);
    const std::string& filter = coverage.first->filter;
    findings.note(Kind::partial_run, coverage.first->path,
                  filter.empty() ? extent : extent + ", by the filter " + shell_word(filter));
    add_once(partial, extent);
  }
  return partial;
}

}  // namespace atomicheck::detail::gate
