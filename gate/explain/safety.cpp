// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Whether a call is safe: only if it was right on one thread and in a race, and nothing failed.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "atomicheck/output/summary.hpp"
#include "atomicheck/results/names.hpp"
#include "gate/explain/explain.hpp"
#include "gate/findings.hpp"

namespace atomicheck::detail::gate {
namespace {

using Checks = std::vector<const Entry*>;

Checks with_outcome(Checks checks, Outcome outcome) {
  std::erase_if(checks, [&](const Entry* entry) { return entry->result.outcome != outcome; });
  return checks;
}

std::string first_line(const Entry& entry) {
  return entry.result.message.substr(0, entry.result.message.find('\n'));
}

// Kokkos's functions, unless the question names a subject or only another has the call.
std::string subject_asked(const Question& question, const Checks& all) {
  if (!question.subject.empty()) return question.subject;
  const std::string operation = question.operation();
  if (operation == "inc_mod" || operation == "dec_mod") return "desul";
  if (question.call.ends_with("_assign")) return "view";
  return !all.empty() && all.front()->spec.is_composite() ? all.front()->spec.subject : "kokkos";
}

// What must yet pass before the call can be called safe. Empty if nothing.
std::string missing_evidence(const Question& question, const Checks& own) {
  // Of each call and type: whether it passed on one thread, and in a race.
  std::map<std::string, std::pair<bool, bool>> passed;
  const bool names_a_form = std::any_of(own.begin(), own.end(), [&](const Entry* entry) {
    return entry->spec.subject == "kokkos" && !entry->spec.is_composite() && !question.call.empty();
  });
  for (const Entry* entry : own) {
    const CheckSpec& spec = entry->spec;
    const bool is_whole = spec.is_composite() && spec.family != "containers";
    const bool alone = is_whole || (spec.family == "values" && spec.is_basic()) ||
                       spec.variant.ends_with("sequence");
    const bool raced = is_whole || (spec.family == "contention" && spec.is_basic()) ||
                       spec.variant.ends_with("race");
    if (names_a_form && spec.is_basic()) passed.try_emplace(question.call + " on " + spec.type);
    if ((names_a_form && spec.call != question.call) || spec.is_expression() || !(alone || raced))
      continue;
    auto& [on_one_thread, in_a_race] =
        passed[(names_a_form || spec.is_composite() ? spec.call : spec.topic.operation) + " on " +
               spec.type];
    on_one_thread |= alone && entry->result.outcome == Outcome::pass;
    in_a_race |= raced && entry->result.outcome == Outcome::pass;
  }
  if (passed.empty()) return "it was tried neither on one thread nor in a race";
  for (const auto& [call, evidence] : passed) {
    if (!evidence.first) return "no check of the values of " + call + " passed";
    if (!evidence.second) return "no race of " + call + " passed";
  }
  return "";
}

// Kokkos updates these in one piece on every backend, unless the results show otherwise.
bool is_a_word(const std::string& type) {
  const TypeName* name = find_type_name(type);
  return is_among(type, {"float", "double", "pointer"}) ||
         (name != nullptr && (name->bits == 32 || name->bits == 64));
}

// A defect of all lock-based types is tried on only a few of them, and often with one operation.
bool reaches_beyond_its_checks(const DefectNote& defect, const Question& question,
                               const Build& build) {
  const CheckSpec& tried = defect.example.spec;
  if (defect.text.types.empty() || question.type.empty() ||
      !is_among(question.space, defect.spaces))
    return false;
  if (is_a_word(question.type) && !is_shown_locked(question.type, question.space, build))
    return false;
  return std::ranges::none_of(build.diagnosis.entries, [&](const Entry& entry) {
    const CheckSpec& spec = entry.spec;
    return entry.result.outcome == Outcome::pass && spec.space == question.space &&
           spec.family == tried.family && spec.subject == tried.subject &&
           spec.variant == tried.variant &&
           (spec.type == tried.type || spec.type == question.type) &&
           spec.topic.operation == question.operation();
  });
}

class Safety {
 public:
  Safety(const Question& question, const Build& build, Answer& answer)
      : question_(question), build_(build), answer_(answer) {
    Checks all;
    for (const Entry& entry : build.diagnosis.entries) {
      if (question.is_about(entry.spec)) all.push_back(&entry);
    }
    const std::string subject = subject_asked(question, all);
    for (const Entry* entry : all) {
      const std::string& own = entry->spec.subject;
      (own == subject || (own == "libraries" && subject == "kokkos") ? own_ : others_)
          .push_back(entry);
    }
  }

  void write() {
    add_counts();
    const bool is_at_fault = add_causes();
    const Names effects = add_defects();
    const bool may_be_defective = add_wider_defects();
    add_observations();
    add_other_subjects();

    const Checks skipped = with_outcome(own_, Outcome::skipped);
    const Checks inconclusive = with_outcome(own_, Outcome::inconclusive);
    const std::string missing = missing_evidence(question_, own_);
    std::string& verdict = answer_.verdict;
    if (is_at_fault) {
      verdict =
          "NOT SAFE: " + counted(with_outcome(own_, Outcome::fail).size(), "check") + " failed";
      advise("Do not use it on this build. `atomicheck --reproducers DIR` writes a bug report.");
    } else if (!with_outcome(own_, Outcome::fail).empty()) {
      verdict = "UNDECIDED: its checks failed beside another operation, which is at fault";
      advise("Keep that operation off the same cells, and check again once it is fixed.");
    } else if (!effects.empty()) {
      verdict = "DEFECTIVE in some uses: " + listed(effects);
    } else if (own_.size() == skipped.size()) {
      verdict = "NOT CHECKED: " +
                (own_.empty() ? "these results have no check of it" : first_line(*skipped.front()));
      if (own_.empty())
        advise(
            "Run atomicheck on this space with every type, or check_type for a type of your own.");
    } else if (!inconclusive.empty()) {
      const Entry& example = *inconclusive.front();
      verdict = fmt::format("UNDECIDED: {} came to no verdict, such as {}: {}",
                            counted(inconclusive.size(), "check"), example.spec.id(),
                            first_line(example));
      advise(example.spec.family == "codegen"
                 ? "Read its instructions yourself."
                 : "Check again, and " + advice_on_concurrency(example.spec.space) + '.');
    } else if (!missing.empty()) {
      verdict = "PARTLY CHECKED: " + missing;
      advise("Run atomicheck without a filter, on a space with several threads.");
    } else if (may_be_defective) {
      verdict = "PASSED its own checks, but defects of lock-based types may apply";
      advise("If the type takes a lock, follow the workarounds above.");
    } else {
      verdict = "SAFE as far as checked: right on one thread, and atomic in races";
      answer_.advice.insert(answer_.advice.begin(), "Use it.");
    }
  }

 private:
  void advise(const std::string& text) { add_once(answer_.advice, text); }

  void add_counts() {
    if (own_.empty()) return;
    std::map<Outcome, int> counts;
    Names families;
    Names operations;
    Names types;
    for (const Entry* entry : own_) {
      ++counts[entry->result.outcome];
      if (entry->result.outcome == Outcome::skipped) continue;
      add_once(families, entry->spec.family);
      add_once(operations, entry->spec.topic.operation);
      add_once(types, entry->spec.type);
    }
    std::string text = counts_text(counts);
    if (!families.empty()) text += "\nin the families " + listed(families);
    if (question_.call.empty()) text += "\nof " + listed(operations, 40);
    if (question_.type.empty()) text += "\non " + listed(types, 40);
    if (std::any_of(build_.runs.begin(), build_.runs.end(), [](const Run* run) {
          return !run->is_benchmark && (run->partial || run->shard || !run->complete);
        })) {
      text +=
          "\nA run was filtered, sharded or incomplete, so the suite may have more checks of it.";
    }
    answer_.facts.emplace_back("checks", text);
  }

  // Returns whether one of the causes is in the call itself.
  bool add_causes() {
    bool is_at_fault = false;
    for (const MergedCause& cause : build_.diagnosis.causes) {
      for (const Entry* entry : with_outcome(own_, Outcome::fail)) {
        if (!is_among(entry->spec.id(), cause.checks)) continue;
        is_at_fault |= question_.call.empty() || entry->spec.is_composite() ||
                       cause.operations.empty() ||
                       is_among(question_.operation(), cause.operations);
        answer_.facts.emplace_back("cause", fmt::format("{}\nfor example {}: {}", cause.summary,
                                                        entry->spec.id(), first_line(*entry)));
        break;
      }
    }
    return is_at_fault;
  }

  void add_defect(const std::string& label, const DefectNote& defect) {
    answer_.facts.emplace_back(label, defect.text.id + ": " + description_of(defect));
    told_.insert(defect.text.id);
  }

  // Returns their effects.
  Names add_defects() {
    Names effects;
    for (const Entry* entry : with_outcome(own_, Outcome::known_defect)) {
      if (told_.contains(entry->result.defect)) continue;
      const DefectNote defect = build_.diagnosis.defect(entry->result.defect);
      add_defect("defect", defect);
      add_once(effects, defect.effect);
      if (!defect.text.workaround.empty()) advise(defect.text.workaround);
    }
    return effects;
  }

  bool add_wider_defects() {
    const std::size_t before = told_.size();
    for (const DefectNote& defect : build_.diagnosis.defects) {
      if (!own_.empty() && !own_.front()->spec.is_composite() && !told_.contains(defect.text.id) &&
          reaches_beyond_its_checks(defect, question_, build_)) {
        add_defect("may apply", defect);
      }
    }
    return told_.size() > before;
  }

  // One for each kind, since the forms of a call mostly behave alike.
  void add_observations() {
    std::set<std::string> kinds;
    Checks observed = with_outcome(own_, Outcome::observed);
    std::stable_partition(observed.begin(), observed.end(),
                          [&](const Entry* entry) { return entry->spec.call == question_.call; });
    for (const Entry* entry : observed) {
      if (entry->spec.family == "codegen" || !kinds.insert(entry->spec.variant).second) continue;
      answer_.facts.emplace_back("observed", entry->spec.variant + ": " + first_line(*entry));
      advise("Do not rely on what is only observed: Kokkos does not promise it.");
    }
  }

  void add_other_subjects() {
    for (const Entry* entry : with_outcome(others_, Outcome::known_defect)) {
      if (!told_.contains(entry->result.defect))
        add_defect("in " + entry->spec.subject, build_.diagnosis.defect(entry->result.defect));
    }
    std::set<std::string> subjects;
    for (const Entry* entry : with_outcome(others_, Outcome::fail)) {
      if (subjects.insert(entry->spec.subject).second)
        answer_.facts.emplace_back("in " + entry->spec.subject,
                                   entry->spec.id() + " failed: " + first_line(*entry));
    }
  }

  const Question& question_;
  const Build& build_;
  Answer& answer_;
  Checks own_;     // of the subject that was asked about
  Checks others_;  // of the same operation, through another subject
  std::set<std::string> told_;
};

}  // namespace

void answer_safety(const Question& question, const Build& build, Answer& answer) {
  Safety(question, build, answer).write();
}

}  // namespace atomicheck::detail::gate
