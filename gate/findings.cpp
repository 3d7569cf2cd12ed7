// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "atomicheck/reader/older_files.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::gate {

const char* name_of(Kind kind) {
  switch (kind) {
    case Kind::failure: return "failure";
    case Kind::failed_run: return "failed run";
    case Kind::inconclusive: return "inconclusive";
    case Kind::incomplete_run: return "incomplete run";
    case Kind::no_check: return "no check";
    case Kind::partial_run: return "partial run";
    case Kind::required: return "required";
    case Kind::waived: return "waived";
    case Kind::expired_waiver: return "expired waiver";
    case Kind::known_defect: return "known defect";
    case Kind::new_defect: return "new defect";
    case Kind::defect_gone: return "defect gone";
    case Kind::finding_gone: return "finding gone";
    case Kind::unknown_defect: return "unknown defect";
    case Kind::missing_rank: return "missing rank";
    case Kind::foreign_rank: return "rank of another job";
    case Kind::unknown_job_size: return "unknown job size";
    case Kind::shared_gpu: return "shared GPU";
    case Kind::odd_node: return "odd node";
    case Kind::slow_node: return "slow node";
    case Kind::not_compared: return "not compared";
    case Kind::no_baseline: return "no baseline";
    case Kind::lost_check: return "lost check";
    case Kind::no_longer_run: return "no longer run";
    case Kind::changed_behaviour: return "changed behaviour";
    case Kind::slow_path: return "slow path";
    case Kind::new_atomic: return "new atomic";
    case Kind::slower: return "slower";
    case Kind::slower_machine: return "slower machine";
    case Kind::perhaps_slower: return "perhaps slower";
    case Kind::faster: return "faster";
    case Kind::performance: return "performance";
  }
  return "";
}

std::string counted(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string where_text(const Group& runs) {
  constexpr std::size_t most_named = 3;
  std::string text;
  for (std::size_t i = 0; i < std::min(runs.size(), most_named); ++i)
    text += (i == 0 ? "in " : ", ") + runs[i]->name();
  return runs.size() > most_named ? fmt::format("{} and {} more", text, runs.size() - most_named)
                                  : text;
}

std::string Finding::line() const {
  const std::string line = subject.empty() || text.empty() ? subject + text : subject + ": " + text;
  return runs.empty() ? line : line + '\n' + where_text(runs);
}

void Findings::add(Finding finding, const Run* run) {
  std::vector<Finding>& list = finding.blocks ? blocking_ : notes_;
  const auto [place, is_new] =
      places_.try_emplace({finding.blocks, finding.kind, finding.subject}, list.size());
  if (is_new) list.push_back(std::move(finding));
  std::vector<const Run*>& runs = list[place->second].runs;
  if (run != nullptr && (runs.empty() || runs.back() != run)) runs.push_back(run);
}

void Findings::block_unless_waived(Kind kind, const std::string& id, const std::string& text,
                                   const Run* run) {
  const std::string former = run == nullptr ? id : former_id(*run, id);
  for (const Waiver& waiver : policy_.waivers) {
    if (waiver.expires < today_) continue;
    if (!waiver.checks.matches(id) && (former == id || !waiver.checks.matches(former))) continue;
    const std::string why =
        fmt::format("{}, waived until {}: {}", name_of(kind), waiver.expires, waiver.reason);
    return add({false, Kind::waived, id, why, {}, kind}, run);
  }
  block(kind, id, text, run);
}

std::size_t Findings::count_notes(Kind kind) const {
  return std::ranges::count(notes_, kind, &Finding::kind);
}

void Findings::describe_defects(const Diagnosis& diagnosis) {
  for (Finding& note : notes_) {
    if (note.kind != Kind::known_defect && note.kind != Kind::defect_gone) continue;
    std::sort(note.runs.begin(), note.runs.end());  // several rules may have named a run
    note.runs.erase(std::unique(note.runs.begin(), note.runs.end()), note.runs.end());
    const auto shown = places_.find({false, Kind::known_defect, note.subject});
    if (note.kind == Kind::defect_gone && shown != places_.end()) {
      note.text = fmt::format("it is gone {}, and still shows {}", where_text(note.runs),
                              where_text(notes_[shown->second].runs));
      continue;
    }
    const std::string description = description_of(diagnosis.defect(note.subject));
    note.text += note.text.empty() || description.empty() ? description : '\n' + description;
  }
}

void Findings::block_expired_waivers() {
  for (const Waiver& waiver : policy_.waivers) {
    if (waiver.expires < today_)
      block(Kind::expired_waiver, waiver.checks.text(),
            fmt::format("it ended on {}: {}", waiver.expires, waiver.reason));
  }
}

}  // namespace atomicheck::detail::gate
