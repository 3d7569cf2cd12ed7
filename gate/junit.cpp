// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One suite for the gate's own reasons, and one for each group of like runs.

#include <fmt/core.h>

#include <array>

#include "gate/render.hpp"

namespace atomicheck::detail::gate {
namespace {

enum class CaseResult : std::uint8_t { passed, failure, skipped };

class TestSuite {
 public:
  void add(const std::string& group, const std::string& name, CaseResult result,
           const std::string& text = {}) {
    ++tests_;
    failures_ += result == CaseResult::failure ? 1 : 0;
    skipped_ += result == CaseResult::skipped ? 1 : 0;
    // CDash overlooks <skipped>, and goes by the status, as CTest writes it. It needs a failure's
    // type.
    constexpr std::array statuses{"run", "fail", "notrun"};
    cases_ += fmt::format(R"(    <testcase classname="{}" name="{}" time="0" status="{}")",
                          escape_markup(group), escape_markup(name),
                          statuses.at(static_cast<std::size_t>(result)));
    if (result != CaseResult::passed) {
      cases_ += fmt::format("><{0}{1} message=\"{2}\">{3}</{0}></testcase>\n",
                            result == CaseResult::failure ? "failure" : "skipped",
                            result == CaseResult::failure ? R"( type="blocks")" : "",
                            escape_markup(text.substr(0, text.find('\n'))), escape_markup(text));
    } else if (!text.empty()) {
      cases_ += fmt::format("><system-out>{}</system-out></testcase>\n", escape_markup(text));
    } else {
      cases_ += "/>\n";
    }
  }

  std::string xml(const std::string& name) const {
    return fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" "
        "time=\"0\">\n{}  </testsuite>\n",
        escape_markup(name), tests_, failures_, skipped_, cases_);
  }

 private:
  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int skipped_ = 0;
};

std::string test_suite_of(const Group& group, std::size_t number, const Decision& decision) {
  // GitLab keeps one of the cases that share a class and a name.
  const std::string name = fmt::format("atomicheck.run{}", number);
  TestSuite suite;
  const auto add = [&](const std::string& id, bool blocks, const std::string& text) {
    suite.add(name, id, blocks ? CaseResult::failure : CaseResult::skipped, text);
  };
  std::map<std::string, const MergedCause*> causes;
  for (const MergedCause& cause : decision.diagnosis.causes) {
    for (const std::string& id : cause.ids) causes[id] = &cause;
  }
  for (const StoredEntry* check : group.front()->checks) {
    const Result& result = check->result;
    if (result.outcome == Outcome::pass) {
      suite.add(name, check->id, CaseResult::passed);
      continue;
    }
    std::string text = fmt::format("{}: {}", name_of(result.outcome), result.message);
    if (result.outcome == Outcome::fail) text += "\ncause: " + causes.at(check->id)->summary;
    if (result.outcome == Outcome::known_defect)
      text +=
          '\n' + result.defect + ": " + description_of(decision.diagnosis.defect(result.defect));
    const bool blocks = result.outcome >= Outcome::known_defect &&
                        decision.findings.blocks_on(kind_of(result.outcome), check->id);
    add(check->id, blocks, text);
  }
  for (const auto& [id, row] : group.front()->rows) {
    const Comparison* change = find_comparison(decision.comparisons, *group.front(), id);
    if (!row.error.empty()) {
      add(id, decision.findings.blocks_on(Kind::failure, id), row.error);
    } else if (change != nullptr && change->verdict == Comparison::Verdict::slower) {
      add(id, false, "slower: " + change->text());  // the gate's own suite has its failure
    } else {
      suite.add(name, id, CaseResult::passed);
    }
  }
  return suite.xml(title_of(group));
}

std::string junit_document(const std::string& suites) {
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n{}</testsuites>\n",
                     junit_mark, suites);
}

}  // namespace

std::string render_junit(const Decision& decision) {
  TestSuite gate;
  for (const MergedCause* cause : decision.blocking_causes()) {
    gate.add("atomicheck.gate", "cause: " + cause->summary, CaseResult::failure,
             cause_text(*cause, decision));
  }
  gate.add("atomicheck.gate", "verdict",
           decision.findings.blocked() ? CaseResult::failure : CaseResult::passed,
           decision.last_line());
  for (const Finding& finding : decision.findings.blocking()) {
    const bool is_in_a_run = finding.kind == Kind::failure || finding.kind == Kind::inconclusive ||
                             finding.kind == Kind::known_defect;
    if (is_in_a_run) continue;
    gate.add("atomicheck.gate", fmt::format("{}: {}", name_of(finding.kind), finding.subject),
             CaseResult::failure, finding.line());
  }
  std::string suites = gate.xml("gate");
  for (std::size_t i = 0; i < decision.groups.size(); ++i)
    suites += test_suite_of(decision.groups[i], i + 1, decision);
  return junit_document(suites);
}

std::string render_junit_without_verdict(const std::string& line) {
  TestSuite gate;
  gate.add("atomicheck.gate", "verdict", CaseResult::failure, line);
  return junit_document(gate.xml("gate"));
}

}  // namespace atomicheck::detail::gate
