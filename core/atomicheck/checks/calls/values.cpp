// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The family `values`: one thread per case, against the model.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/cases.hpp"
#include "atomicheck/engine/facts.hpp"
#include "atomicheck/engine/oracle/symptom.hpp"
#include "atomicheck/model/promise.hpp"

namespace atomicheck::detail {
namespace {

std::string call_text(const Target& target, Call call, const Case& input) {
  return target.spell({call, input.operand, input.expected}) +
         " with cell = " + target.type.text(input.cell);
}

// The lines that say what is wrong with one result; none if nothing is.
std::string complaints(const TypeModel& type, Call call, const Case& input,
                       const CaseResult& result) {
  const Effect<Value> want = type.effect(call, input.cell, input.operand, input.expected);
  std::string text;
  const auto compare = [&](const char* verb, bool computed, const Value& wanted, const Value& got) {
    if (computed ? keeps_promise(type, call.op, input.cell, input.operand, wanted, got)
                 : type.same(wanted, got)) {
      return;
    }
    text += verb + type.text_with_bits(got) + ", expected " + type.text_with_bits(wanted);
  };
  compare("\nleft ", call.form != Form::peek, want.stored, result.got.stored);
  if (call.form != Form::discard) {
    compare(call == compare_exchange_strong_call ? "\nits report means a cell of " : "\nreturned ",
            call.form != Form::fetch_op, want.returned, result.got.returned);
  }
  if (!result.guards_intact) text += "\nchanged bytes beside the cell";
  return text;
}

Result judge_cases(const Target& target, Call call, const std::vector<Case>& cases,
                   Placement placement) {
  Result result(Outcome::pass);
  const CaseRun run(target, call, cases, placement);
  if (!run.matched_by_bits()) {
    const std::vector<CaseResult> results = run.results();
    std::string message;
    std::size_t wrong = 0;
    const Case* example = nullptr;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const std::string text = complaints(target.type, call, cases[i], results[i]);
      if (text.empty()) continue;
      if (wrong++ == 0) message = call_text(target, call, cases[i]) + text;
      if (example == nullptr || !has_one_answer(target.type, call, *example)) example = &cases[i];
    }
    if (wrong > 1) {
      message += '\n' + std::to_string(wrong - 1) + " more of " + std::to_string(cases.size()) +
                 " cases differ";
    }
    if (example != nullptr) {
      result = failure(symptom_of(target.type, call, cases, results), message);
      result.facts = value_facts(target.type, call, *example);
    }
  }
  result.evidence["cases"] = cases.size();
  return result;
}

// In batches, so that a longer run needs no more memory. A failure does not end them: a known
// defect must not hide a rarer fault.
Result judge_batches(const Target& target, Call call, const Effort& effort, Random& random) {
  Result result(Outcome::pass);
  std::uint64_t count = 0;
  const auto judge = [&](const std::vector<Case>& cases) {
    count += cases.size();
    Result batch = judge_cases(target, call, cases, Placement::natural);
    if (batch.outcome == Outcome::fail && result.outcome == Outcome::pass) {
      result = std::move(batch);
    } else if (batch.outcome == Outcome::fail && batch.symptom != result.symptom) {
      result = std::move(batch);
      result.symptom = "wrong-value";
    }
  };
  const TypeModel& type = target.type;
  int left = effort.random_cases;
  do {
    judge(value_cases(type, call.op, std::min(left, release_effort.random_cases), random));
  } while ((left -= release_effort.random_cases) > 0);

  if (effort.byte_pairs && type.kind == Kind::integer && type.size == 1) {
    constexpr int cells = 16;  // in one batch
    for (int first_cell = 0; first_cell < byte_values; first_cell += cells) {
      judge(byte_pairs(type, call.op, first_cell, cells));
    }
  }
  result.evidence["cases"] = count;
  return result;
}

Result observe(const Target& target, Call call, const std::vector<Case>& cases) {
  const std::vector<CaseResult> results = CaseRun(target, call, cases).results();
  std::string message;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    message += (i == 0 ? "" : "\n") + call_text(target, call, cases[i]) + " left " +
               target.type.text(results[i].got.stored);
  }
  return Result(Outcome::observed, message);
}

// The cell's padding differs from the expected value's. Either answer may come of that, but the
// report must agree with what was stored.
Result check_padded_compare_exchange(const Target& target, Call call) {
  const TypeModel& type = target.type;
  const std::vector<Value> values = edge_values(type);
  const std::vector<Case> cases{{values[0], values[1], values[0]}};
  const Effect<Value> got = CaseRun(target, call, cases).results().front().got;
  const bool swapped = type.same(got.stored, values[1]);
  const bool strong = call == compare_exchange_strong_call;
  const std::string text =
      call_text(target, call, cases[0]) + " and other padding\nleft " + type.text(got.stored) +
      (strong ? ", its report means " : ", returned ") + type.text(got.returned);
  if (!swapped && !type.same(got.stored, values[0])) return failure("wrong-value", text);
  if (type.same(got.returned, strong ? got.stored : values[0]))
    return Result(Outcome::observed, text);
  return failure(
      !swapped && type.same(got.returned, values[1]) ? "reports-by-value" : "wrong-value", text);
}

void add_observation(Catalog& catalog, const SharedTarget& target, const ApiCall& api_call,
                     const std::string& name,
                     std::initializer_list<std::pair<long double, long double>> inputs) {
  std::vector<Case> cases;
  for (const auto& [cell, operand] : inputs) {
    Case& input = cases.emplace_back();
    for (int part = 0; part < target->type.components; ++part) {
      target->type.set_real(input.cell, part, cell);
      target->type.set_real(input.operand, part, operand);
    }
  }
  catalog.push_back(target->check("values", api_call, name));
  catalog.back().run = [target, call = api_call.call, cases](const Effort&, Random&) {
    return observe(*target, call, cases);
  };
}

void add_observations(Catalog& catalog, const SharedTarget& target, const ApiCall& api_call) {
  constexpr long double nan = std::numeric_limits<long double>::quiet_NaN();
  const Op op = api_call.call.op;
  const TypeModel& type = target->type;
  if (type.relaxed_maths || api_call.call.form == Form::peek) return;
  if (type.kind == Kind::complex && op == Op::div) {
    // The quotient is 1, but the sum of the divisor's parts overflows.
    const long double large = std::ldexp(0.75L, type.component.max_exponent);
    add_observation(catalog, target, api_call, "overflow", {{large, large}});
  }
  if (type.kind != Kind::real) return;
  if (op == Op::min || op == Op::max) {
    add_observation(catalog, target, api_call, "nan", {{3, nan}, {nan, 3}});
    add_observation(catalog, target, api_call, "signed_zero", {{0.0L, -0.0L}, {-0.0L, 0.0L}});
  } else if ((op == Op::add || op == Op::sub) && target->type.size == 4) {
    add_observation(catalog, target, api_call, "subnormal", {{0, 1e-40L}, {1e-40L, 0}});
  }
}

void add_nan_check(Catalog& catalog, const SharedTarget& target, const ApiCall& api_call) {
  const TypeModel& type = target->type;
  const Call call = api_call.call;
  const bool is_move = call.op == Op::load || call.op == Op::store || call.op == Op::exchange;
  if (!is_move || (type.kind != Kind::real && type.kind != Kind::complex)) return;
  Check& check = catalog.emplace_back(target->check("values", api_call, "nan_payloads"));
  if (type.relaxed_maths)
    check.skip_reason = "with these flags the compiler assumes that there is no NaN";
  if (FLT_EVAL_METHOD != 0)
    check.skip_reason = "x87 quiets a signalling NaN whenever it copies one";
  check.run = [target, call](const Effort&, Random&) {
    return judge_cases(*target, call, nan_cases(target->type), Placement::natural);
  };
}

}  // namespace

Result check_values(const Target& target, Call call, const Effort& effort, Random& random) {
  if (target.type.padding_may_decide(call.op)) {
    return check_padded_compare_exchange(target, call);
  }
  return judge_batches(target, call, effort, random);
}

void add_value_checks(Catalog& catalog, const SharedTarget& target) {
  for (const ApiCall& api_call : target->subject.api) {
    const Call call = api_call.call;
    catalog.push_back(target->check("values", api_call));
    catalog.back().run = [target, call](const Effort& effort, Random& random) {
      return check_values(*target, call, effort, random);
    };
    add_observations(catalog, target, api_call);
    add_nan_check(catalog, target, api_call);

    // Few of these: each can cost a device its context, and the run a new worker.
    if (target->type.is_under_aligned() && (call == fetch_add_call || call == exchange_call)) {
      catalog.push_back(target->check("values", api_call, "least_aligned"));
      catalog.back().may_crash = true;
      catalog.back().run = [target, call](const Effort&, Random& random) {
        return judge_cases(*target, call, value_cases(target->type, call.op, 0, random),
                           Placement::least_aligned);
      };
    }
  }
}

}  // namespace atomicheck::detail
