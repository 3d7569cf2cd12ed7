// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/plan/plan.hpp"
#include "atomicheck/user/crash_notice.hpp"
#include "atomicheck/user/own_races.hpp"
#include "atomicheck/user/type_findings.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::uint64_t type_seed = 1;

// With its namespace, since two of them may have a type of one name. Compilers spell the anonymous
// one differently.
std::string type_in_id(const PreparedType& prepared) {
  if (prepared.target.type.kind != Kind::user) return prepared.target.type.name;
  std::string name = prepared.qualified_name;
  for (const std::string_view anonymous : {"{anonymous}::", "(anonymous namespace)::"}) {
    for (std::size_t at = 0; (at = name.find(anonymous, at)) != std::string::npos;)
      name.erase(at, anonymous.size());
  }
  return id_part(name);
}

// One run of check_type or check_function.
class TypeRun {
 public:
  TypeRun(PreparedType& prepared, const TypeOptions& options, TypeFindings& findings)
      : prepared_(prepared),
        options_(options),
        findings_(findings),
        notice_(prepared, Seconds(options.timeout_seconds), warning_lines(findings.warnings)) {}

  void run() {
    try {
      try_samples();
      skip_what_rounds_otherwise();
      for (const std::vector<UserCall>& group : groups()) check_together(group);
    } catch (...) {
      notice_.print("threw an exception");
      throw;
    }
    for (const UserCall& call : findings_.calls) {
      if (!call.is_selected()) record(values_check(call), user_type_effort);
    }
  }

 private:
  static std::string warning_lines(const Names& warnings) {
    std::string lines;
    for (const std::string& warning : warnings) lines += "  warning: " + warning + '\n';
    return lines;
  }

  Check values_check(const UserCall& call) const {
    Check check = prepared_.target.check("values", call);
    name_as_user_does(check.spec, call);
    return check;
  }

  void name_as_user_does(CheckSpec& spec, const UserCall& call) const {
    spec.type = type_in_id(prepared_);
    if (!call.is_own) return;
    spec.subject = own_subject;
    spec.topic = Topic::named(spec.call);
  }

  // The first selected form of each update that the user's code computes.
  std::vector<UserCall> updates() const {
    std::vector<UserCall> found;
    for (const UserCall& call : findings_.calls) {
      const bool is_new = found.empty() || found.back().call.op != call.call.op;
      if (call.is_selected() && is_update(call.call.op) && is_new &&
          prepared_.target.type.kind == Kind::user) {
        found.push_back(call);
      }
    }
    return found;
  }

  // Other checks mix the operators, so a sample that one of them cannot take is best found here.
  void try_samples() {
    const TypeModel& type = prepared_.target.type;
    for (const UserCall& update : updates()) {
      notice_.begin(values_check(update).spec);
      for (const Value& cell : type.samples) {
        for (const Value& operand : type.samples) type.effect(update.call, cell, operand, {});
      }
    }
  }

  // The oracles compute on the host. A device may fuse a multiply and an add, and so round
  // otherwise.
  void skip_what_rounds_otherwise() {
    Target plain = prepared_.target;
    plain.run_cases = prepared_.run_plain_cases;
    Random random(type_seed);
    for (const UserCall& update : updates()) {
      notice_.begin(values_check(update).spec);
      if (check_values(plain, update.call, soak_effort, random).outcome == Outcome::pass) continue;
      for (UserCall& form : findings_.calls) {
        if (form.call.op != update.call.op || !form.is_selected()) continue;
        form.skip_reason =
            "the plain operator rounds otherwise here than on the host; try samples that are "
            "powers of two";
      }
    }
  }

  // The calls that race against each other. A user's own function seldom shares a cell with
  // Kokkos's, so it does only if `only` names both.
  std::vector<std::vector<UserCall>> groups() {
    const auto selected = std::ranges::count_if(findings_.calls, &UserCall::is_selected);
    std::vector<std::vector<UserCall>> found(1);
    for (const UserCall& call : findings_.calls) {
      if (!call.is_selected()) continue;
      if (call.is_own && options_.only.empty() && selected > 1) {
        found.push_back({call});
        findings_.omissions.push_back({"other calls on a cell beside ", call.function,
                                       "if your code mixes them, name them together in `only`"});
      } else {
        found.front().push_back(call);
      }
    }
    return found;
  }

  void check_together(const std::vector<UserCall>& group) {
    const auto target = std::make_shared<Target>(prepared_.target);
    target->subject.api.assign(group.begin(), group.end());
    const bool has_own = std::ranges::any_of(group, &UserCall::is_own);
    Catalog catalog;
    add_value_checks(catalog, target);
    has_own ? add_own_contention_checks(catalog, target) : add_contention_checks(catalog, target);
    add_tearing_checks(catalog, target);
    add_neighbour_checks(catalog, target);

    Effort effort = user_type_effort;
    effort.tripwires = has_own && options_.single_step;
    effort.excluded_operations = ~std::uint64_t{0};
    for (const UserCall& call : group) effort.excluded_operations &= ~bit_of(call.call.op);
    const std::size_t first = findings_.report.entries.size();
    for (Check& check : catalog) {
      name_as_user_does(check.spec, *std::ranges::find(group, check.spec.call, &UserCall::name));
      if (check.may_crash) check.skip_reason = "that could crash your program";
      record(check, effort);
    }
    retry_inconclusive(catalog, std::span(findings_.report.entries).subspan(first), effort);
  }

  void retry_inconclusive(const Catalog& catalog, std::span<Entry> entries, Effort effort) {
    effort.is_retry = true;
    const auto end = Clock::now() + retry_time;
    for (int retry = 0; retry < most_retries; ++retry) {
      for (std::size_t index = 0; index < catalog.size() && Clock::now() < end; ++index) {
        Result& result = entries[index].result;
        if (result.outcome == Outcome::inconclusive) result = perform(catalog[index], effort);
      }
    }
  }

  void record(const Check& check, const Effort& effort) {
    findings_.report.entries.push_back(
        {check.spec, check.column, check.concurrent, perform(check, effort)});
  }

  Result perform(const Check& check, Effort effort) {
    // A race that waits for its cores does not hang.
    const std::function<void()> restart_timeout = [&] { notice_.begin(check.spec); };
    restart_timeout();
    effort.on_progress = &restart_timeout;
    const auto start = Clock::now();
    Result result = check.perform(effort, type_seed);
    result.seconds = Seconds(Clock::now() - start).count();
    // The engine takes the calls that were left out for broken ones.
    if (result.outcome == Outcome::skipped && check.skip_reason.empty())
      result.message = needs_other_calls;
    return result;
  }

  const PreparedType& prepared_;
  const TypeOptions& options_;
  TypeFindings& findings_;
  CrashNotice notice_;
};

void require_valid(const TypeModel& type, const TypeOptions& options) {
  const auto is_first = [&](const Value& sample) {
    return type.same(sample, type.samples.front());
  };
  if (std::all_of(type.samples.begin(), type.samples.end(), is_first)) {
    throw std::invalid_argument("atomicheck: give at least two different samples");
  }
  if (!(options.timeout_seconds > 0)) {
    throw std::invalid_argument("atomicheck: timeout_seconds must be positive");
  }
}

std::string title_of(const PreparedType& prepared, const std::vector<UserCall>& calls) {
  const Target& target = prepared.target;
  std::string title = (prepared.is_of_a_library() ? prepared.qualified_name : target.type.name) +
                      " on " + target.space->name();
  if (prepared.is_function()) return target.subject.api.front().name + " of " + title;
  if (kokkos_operations(calls).empty()) return title;
  return title + (prepared.lock_free ? ": lock-free" : ": updated under a lock");
}

Names hints_for(const PreparedType& prepared, const TypeFindings& findings) {
  const TypeModel& type = prepared.target.type;
  Names hints;
  if (type.kind == Kind::user && type.print == nullptr) {
    hints.emplace_back("values are shown as bytes in memory order.");
    if (!prepared.is_of_a_library())
      hints.back() += " Give " + type.name + " an operator<< to see its members.";
  }
  const auto sees_whole_value = [&](const Entry& entry) {
    const auto call = std::ranges::find(findings.calls, entry.spec.call, &UserCall::name);
    return entry.result.outcome == Outcome::fail && entry.concurrent && call->is_own &&
           (call->call.form != Form::discard || entry.result.symptom == race_between_operations);
  };
  if (std::ranges::any_of(findings.report.entries, sees_whole_value)) {
    hints.emplace_back(
        "a function that updates the members one by one can neither return the old value as a "
        "whole, nor share a cell with calls on the whole value.");
  }
  return hints;
}

}  // namespace

std::string qualified_name_in(const std::string& signature) {
  const std::size_t start = signature.find("T = ") + 4;
  return signature.substr(start, signature.find_first_of(";]", start) - start);
}

std::string short_name(std::string qualified_name) {
  std::string name = std::move(qualified_name);
  const std::size_t scope = name.rfind("::", name.find('<'));
  if (scope != std::string::npos) name.erase(0, scope + 2);
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name.substr(0, name.find_last_not_of('_') + 1);
}

TypeReport check_prepared(PreparedType prepared, const TypeOptions& options) {
  require_valid(prepared.target.type, options);
  describe_host(prepared.environment);
  const auto findings = std::make_shared<TypeFindings>();
  findings->lock_free = prepared.lock_free;
  findings->calls = select_calls(prepared, options);
  findings->title = title_of(prepared, findings->calls);
  findings->warnings = warnings_for(prepared, findings->calls);
  findings->defects = defects_for(prepared, findings->calls);

  // An operator that is left out may not be defined on the samples, so the model must not use it.
  auto& operations = prepared.target.type.operations;
  operations = {};
  for (const UserCall& call : findings->calls) {
    if (call.is_selected()) operations.at(static_cast<std::size_t>(call.call.op)) = true;
  }
  TypeRun(prepared, options, *findings).run();

  Report& report = findings->report;
  report.environment = prepared.environment;
  report.environment.tier = "release";
  report.environment.seed = type_seed;
  report.suite = Suite::user_type;
  report.suite_checks = report.entries.size();
  report.partial = true;  // one type cannot stand for a whole space
  find_coverage(*findings);
  findings->hints = hints_for(prepared, *findings);
  return TypeReport(findings);
}

}  // namespace atomicheck::detail
