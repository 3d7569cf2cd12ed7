// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/oracle/explain.hpp"

#include <algorithm>
#include <sstream>

#include "atomicheck/engine/oracle/expectations.hpp"
#include "atomicheck/engine/oracle/history.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::size_t most_calls_shown = 6;

std::vector<Expectation> broken_expectations(const Script& script, const Recording& recording) {
  const OracleArguments oracle =
      oracle_arguments_of(script, recording.returned.bytes().data(), recording.image.data());
  std::vector<Expectation> broken = script.expectations;
  std::erase_if(broken, [&](const Expectation& expectation) { return oracle.holds(expectation); });
  return broken;
}

class Explainer {
 public:
  Explainer(const Target& target, const Script& script, const Recording& recording)
      : target_(target), type_(target.type), script_(script), recording_(recording) {}

  std::string text() {
    out_ << script_.title << ", " << script_.threads << " threads: ";
    script_.oracle == Oracle::balance ? explain_history() : explain_expectations();
    return out_.str();
  }

 private:
  Value last(std::uint32_t cell) const { return Value::at(&recording_.image[cell], type_.size); }

  std::vector<std::uint32_t> steps_on(std::uint32_t cell) const {
    std::vector<std::uint32_t> steps;
    for (std::uint32_t step = 0; step < script_.steps.size(); ++step) {
      if (!script_.steps[step].idle && script_.steps[step].cell == cell) steps.push_back(step);
    }
    return steps;
  }

  void list(const std::vector<std::uint32_t>& steps) {
    for (std::size_t i = 0; i < std::min(steps.size(), most_calls_shown); ++i) {
      const Invocation invocation = script_.invocation(steps[i]);
      out_ << "\nthread " << steps[i] / script_.steps_per_thread << ": "
           << target_.spell(invocation);
      if (invocation.call.form != Form::discard) {
        out_ << " returned " << type_.text(recording_.returned[steps[i]]);
      }
    }
    if (steps.size() > most_calls_shown) {
      out_ << "\nand " << steps.size() - most_calls_shown << " more calls";
    }
  }

  void explain_history() {
    const auto found = script_.is_recorded() ? find_break(script_, recording_) : std::nullopt;
    if (!found) {
      out_ << "the old and new values of " << script_.calls() << " calls such as "
           << target_.spell(script_.invocation(0)) << " do not balance";
      return;
    }
    const std::string value = type_.text_with_bits(found->value);
    if (found->steps.empty()) {
      out_ << "the cell was left at " << value << ", where its updates do not lead";
    } else if (found->kind == HistoryBreak::Kind::never_held) {
      out_ << "calls saw " << value << ", which the cell never held";
    } else {
      out_ << "an update was lost: " << value << " was replaced more often than it was written";
    }
    list(found->steps);
  }

  void explain_expectations() {
    const std::vector<Expectation> broken = broken_expectations(script_, recording_);
    if (broken.empty()) {
      out_ << "the cells changed after the launch had ended";
      return;
    }
    script_.oracle == Oracle::written ? explain_torn(broken[0]) : explain_cell(broken[0].cell);
    if (broken.size() > 1)
      out_ << '\n'
           << broken.size() - 1 << " more of " << script_.expectations.size() << " results differ";
  }

  void explain_torn(const Expectation& expectation) {
    const std::uint32_t member = script_.members[expectation.first_member];
    const bool is_final = (member & Expectation::final_value) != 0;
    out_ << "no thread wrote "
         << type_.text_with_bits(is_final ? last(expectation.cell) : recording_.returned[member]);
    if (is_final) {
      out_ << ", which the cell was left at";
    } else {
      list({member});
    }
  }

  void explain_cell(std::uint32_t cell) {
    const std::vector<std::uint32_t> steps = steps_on(cell);
    Value value = script_.first(cell);
    if (steps.empty()) {
      out_ << "no thread updates the bytes at offset " << cell % 8
           << " of a word, yet they changed";
    } else {
      out_ << "no order of these calls explains the result, from cell = " << type_.text(value);
      list(steps);
    }
    out_ << "\nleft " << type_.text_with_bits(last(cell));
    if (script_.oracle == Oracle::linearizations && !steps.empty()) return;
    for (const std::uint32_t step : steps) {
      const Invocation invocation = script_.invocation(step);
      value = type_.effect(invocation.call, value, invocation.operand, invocation.expected).stored;
    }
    out_ << ", expected " << type_.text_with_bits(value);
  }

  const Target& target_;
  const TypeModel& type_;
  const Script& script_;
  const Recording& recording_;
  std::ostringstream out_;
};

}  // namespace

std::string explain(const Target& target, const Script& script, const Recording& recording) {
  return Explainer(target, script, recording).text();
}

std::vector<Call> suspects(const Script& script, const Recording& recording) {
  const std::vector<Expectation> broken = broken_expectations(script, recording);
  const bool on_any_cell = broken.empty() || script.control == NegativeControl::widened;
  std::vector<Call> calls;
  for (const ScriptCall& step : script.steps) {
    if (step.idle || (!on_any_cell && step.cell != broken[0].cell)) continue;
    if (std::find(calls.begin(), calls.end(), step.call) == calls.end()) calls.push_back(step.call);
  }
  return calls;
}

}  // namespace atomicheck::detail
