// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Which files are the ranks of one job, and whether each job has all of its own.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

// The longest time between the starts of two ranks, with a launcher's id of the job and without.
constexpr double seconds_between_named_ranks = 24 * 3600;
constexpr double seconds_between_unnamed_ranks = 3600;

// What the ranks of a job have in common, by name.
using JobTraits = std::vector<std::pair<std::string, std::string>>;

JobTraits traits_of(const Run& run) {
  const Environment& own = run.environment;
  return {{"program", run.is_benchmark ? "a benchmark" : run.program},
          {"suite", run.suite ? name_of(*run.suite) : ""},
          {"atomicheck version", own.atomicheck_version},
          {"Kokkos", own.kokkos_version + ' ' + own.kokkos_devices},
          {"Kokkos options", own.kokkos_options},
          {"compiler", own.compiler + ' ' + own.compiler_version + ' ' + own.compiler_flags},
          {"platform",
           own.build_lane.empty() ? own.architecture : own.architecture + ' ' + own.build_lane},
          {"filter", run.filter},
          {"tier", own.tier},
          {"seed", std::to_string(own.seed)},
          {"options", fmt::format("strict: {}, shard: {}, partial: {}, known defects: {}",
                                  run.strict, run.shard, run.partial, run.defect_files)},
          {"number of ranks", own.ranks_known ? std::to_string(own.ranks) : "unknown"},
          {"job id", run.is_one_of_several_ranks() ? own.job : ""}};
}

std::vector<Group> split_by_start(const Group& runs) {
  if (!runs.front()->is_one_of_several_ranks()) return {runs};
  const double longest_gap = runs.front()->environment.job.empty() ? seconds_between_unnamed_ranks
                                                                   : seconds_between_named_ranks;
  std::multimap<std::time_t, const Run*> by_start;
  for (const Run* run : runs) by_start.emplace(run->start(), run);
  std::vector<Group> jobs;
  std::time_t last = 0;
  for (const auto& [start, run] : by_start) {
    if (jobs.empty() || std::difftime(start, last) > longest_gap) jobs.emplace_back();
    jobs.back().push_back(run);
    last = start;
  }
  for (Group& job : jobs) std::sort(job.begin(), job.end());  // as on the command line
  return jobs;
}

int size_of(const Group& job) {
  int size = 0;
  for (const Run* run : job) size = std::max(size, run->environment.ranks);
  return size;
}

// Each rank must be there as often as any other, or a second job could fill a gap in the first.
std::vector<int> missing_ranks(const Group& job) {
  std::vector<int> counts(size_of(job));
  for (const Run* run : job) ++counts[run->environment.rank];
  const int most = *std::max_element(counts.begin(), counts.end());
  std::vector<int> missing;
  for (int rank = 0; rank < std::ssize(counts); ++rank) {
    if (counts[rank] < most) missing.push_back(rank);
  }
  return missing;
}

std::string difference_between(const Run& run, const Run& usual) {
  const JobTraits own = traits_of(run);
  const JobTraits others = traits_of(usual);
  const auto [mine, theirs] = std::mismatch(own.begin(), own.end(), others.begin());
  if (mine == own.end()) {
    return fmt::format("it started at {}, and the job at {}", run.environment.started,
                       usual.environment.started);
  }
  return fmt::format("it differs in {}: '{}', where the job has '{}'", mine->first, mine->second,
                     theirs->second);
}

struct JobWithGaps {
  const Group* runs;
  std::vector<int> missing;  // ascending

  bool has_room_for(const Group& other) const {
    return std::all_of(other.begin(), other.end(), [&](const Run* run) {
      return run->is_benchmark == runs->front()->is_benchmark &&
             std::binary_search(missing.begin(), missing.end(), run->environment.rank);
    });
  }
};

void block_missing_ranks(const JobWithGaps& job, Findings& findings) {
  constexpr std::ptrdiff_t most_named = 20;
  const auto named = std::min(std::ssize(job.missing), most_named);
  findings.block(
      Kind::missing_rank, "the job of " + job.runs->front()->name(),
      fmt::format("{} of {} ranks left no results: {}{}", job.missing.size(), size_of(*job.runs),
                  fmt::join(job.missing.begin(), job.missing.begin() + named, ", "),
                  named < std::ssize(job.missing) ? ", …" : ""));
}

void note_shared_gpus(const Group& job, Findings& findings) {
  std::map<std::string, std::set<int>> ranks_by_gpu;
  for (const Run* run : job) {
    const Environment& own = run->environment;
    if (!own.device.empty()) ranks_by_gpu[own.device + " on " + own.host].insert(own.rank);
  }
  for (const auto& [gpu, ranks] : ranks_by_gpu) {
    if (ranks.size() < 2) continue;
    findings.note(Kind::shared_gpu, gpu,
                  fmt::format("ranks {} ran on this one GPU, so another may have gone unchecked, "
                              "and their speeds are not its own",
                              fmt::join(ranks, ", ")));
  }
}

}  // namespace

std::vector<Group> find_jobs(const std::vector<Run>& runs) {
  std::vector<Group> jobs;
  for (const Group& group : group_by(group_of(runs), traits_of)) {
    for (Group& job : split_by_start(group)) jobs.push_back(std::move(job));
  }
  return jobs;
}

void judge_jobs(const std::vector<Group>& jobs, Findings& findings) {
  std::vector<JobWithGaps> with_gaps;
  for (const Group& job : jobs) {
    note_shared_gpus(job, findings);
    if (!job.front()->environment.ranks_known) {
      findings.block_unless_waived(Kind::unknown_job_size, "job/size",
                                   "the launcher gave no number of ranks, so the last ones could "
                                   "be missing; export ATOMICHECK_RANKS in the job",
                                   job.front());
    }
    if (auto missing = missing_ranks(job); !missing.empty())
      with_gaps.push_back({&job, std::move(missing)});
  }
  // Files that fit into the gaps of a larger or later job were probably left there by another.
  const auto weight = [](const JobWithGaps& job) {
    return std::pair(job.runs->size(), job.runs->front()->environment.started);
  };
  std::stable_sort(
      with_gaps.begin(), with_gaps.end(),
      [&](const JobWithGaps& a, const JobWithGaps& b) { return weight(a) > weight(b); });
  for (auto job = with_gaps.begin(); job != with_gaps.end(); ++job) {
    const auto host = std::find_if(with_gaps.begin(), job, [&](const JobWithGaps& larger) {
      return larger.has_room_for(*job->runs);
    });
    if (host == job) {
      block_missing_ranks(*job, findings);
      continue;
    }
    for (const Run* run : *job->runs)
      findings.block(Kind::foreign_rank, run->name(),
                     difference_between(*run, *host->runs->front()));
  }
}

}  // namespace atomicheck::detail::gate
