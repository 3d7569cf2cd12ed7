// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The steps of a decision. Each adds what it finds to `findings`.

#include <map>
#include <string>
#include <vector>

#include "gate/compare_speed.hpp"
#include "gate/findings.hpp"

namespace atomicheck::detail::gate {

// Of a check that is a known defect, inconclusive or failed.
Kind kind_of(Outcome outcome);
void judge_runs(const Runs& runs, const Policy& policy, Findings& findings);

// A job is the ranks that one launcher started, or single runs with the same build and options.
std::vector<Group> find_jobs(const std::vector<Run>& runs);
void judge_jobs(const std::vector<Group>& jobs, Findings& findings);
// Returns the runs of each job that have the same outcomes, the largest group of a job first.
std::vector<Group> compare_nodes(const std::vector<Group>& jobs, Findings& findings);

// Returns how much each partial run covers, such as "1 of 4,713 checks".
std::vector<std::string> judge_requirements(const std::vector<Group>& jobs, const Policy& policy,
                                            Findings& findings);
// Where the policy requires nothing, a filtered or a smoke run alone allows no release of its
// build.
void block_partial_runs(const Runs& runs, const Policy& policy, Findings& findings);

// For each file of the baseline, how many of its checks or rows could be compared. A benchmark
// file has an entry only if a result has one of its rows.
using ComparedCounts = std::map<const Run*, std::size_t>;

ComparedCounts compare_checks(const Runs& runs, const Policy& policy, Findings& findings);
// It takes those checks from compare_checks that say how a scanned atomic is carried out.
void compare_scans(const Runs& runs, const Policy& policy, Findings& findings);
bool is_scanned_atomic(const Run& run, const Entry& check);
ComparedCounts compare_race_checks(const Runs& runs, Findings& findings);
ComparedCounts judge_speed(const Runs& runs, const Comparisons& comparisons, const Policy& policy,
                           Findings& findings);
// Returns the files of the baseline that were not compared.
Group judge_baselines(const Runs& runs, const ComparedCounts& compared, const Policy& policy,
                      Findings& findings);

}  // namespace atomicheck::detail::gate
