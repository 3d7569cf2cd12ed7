// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "atomicheck/reader/run.hpp"
#include "gate/diagnosis.hpp"
#include "gate/policy.hpp"

namespace atomicheck::detail::gate {

enum class Kind : std::uint8_t {
  failure,
  failed_run,
  inconclusive,
  incomplete_run,
  no_check,
  partial_run,
  required,
  waived,
  expired_waiver,
  known_defect,
  new_defect,
  defect_gone,
  finding_gone,
  unknown_defect,
  missing_rank,
  foreign_rank,
  unknown_job_size,
  shared_gpu,
  odd_node,
  slow_node,
  not_compared,
  no_baseline,
  lost_check,
  no_longer_run,
  changed_behaviour,
  slow_path,
  new_atomic,
  slower,
  slower_machine,
  perhaps_slower,
  faster,
  performance,
};

const char* name_of(Kind kind);

// Such as "1 file" or "4,713 checks".
std::string counted(std::size_t count, const std::string& noun);

// Such as "in node1 (a.json), node2 (b.json)". It names only the first few.
std::string where_text(const Group& runs);

struct Finding {
  bool blocks = false;
  Kind kind = Kind::failure;
  std::string subject;  // a check, a row, a defect or a requirement
  std::string text;
  std::vector<const Run*> runs;
  Kind kind_unless_waived = kind;

  // The subject, the text and where it was seen.
  std::string line() const;
};

// Whether it is a failed check, for which its cause stands. A wrong benchmark row has none.
inline bool has_a_cause(const Finding& finding) {
  return finding.kind == Kind::failure && !finding.runs.front()->is_benchmark;
}

// Collects each finding once, however many runs show it.
class Findings {
 public:
  Findings(const Policy& policy, std::string today) : policy_(policy), today_(std::move(today)) {}

  void add(bool blocks, Kind kind, const std::string& subject, const std::string& text,
           const Run* run = nullptr) {
    add({blocks, kind, subject, text, {}}, run);
  }
  void block(Kind kind, const std::string& subject, const std::string& text,
             const Run* run = nullptr) {
    add(true, kind, subject, text, run);
  }
  void note(Kind kind, const std::string& subject, const std::string& text,
            const Run* run = nullptr) {
    add(false, kind, subject, text, run);
  }
  // Of a check or a row, which a waiver can name.
  void block_unless_waived(Kind kind, const std::string& id, const std::string& text,
                           const Run* run = nullptr);
  void block_expired_waivers();
  // Adds to each note on a known defect what it means, and where one that is gone still shows.
  void describe_defects(const Diagnosis& diagnosis);

  bool blocked() const { return !blocking_.empty(); }
  const std::vector<Finding>& blocking() const { return blocking_; }
  const std::vector<Finding>& notes() const { return notes_; }
  std::size_t count_notes(Kind kind) const;
  bool blocks_on(Kind kind, const std::string& subject) const {
    return places_.contains({true, kind, subject});
  }
  const Finding& blocker(Kind kind, const std::string& subject) const {
    return blocking_[places_.at({true, kind, subject})];
  }

 private:
  void add(Finding finding, const Run* run);

  const Policy& policy_;
  std::string today_;
  std::vector<Finding> blocking_;
  std::vector<Finding> notes_;
  std::map<std::tuple<bool, Kind, std::string>, std::size_t> places_;
};

}  // namespace atomicheck::detail::gate
