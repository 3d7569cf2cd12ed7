// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <chrono>
#include <cmath>
#include <stdexcept>

#include "atomicheck/user/kernel/findings.hpp"
#include "atomicheck/user/prepared_type.hpp"

namespace atomicheck::detail {
namespace {

std::string how_to_get_the_exact_method(const PreparedKernel& kernel) {
  return std::string(kernel.runs_on_host ? "" : "build it for a Kokkos without a device, and ") +
         "link atomicheck::race_check";
}

// Empty if the method can be used.
std::string obstacle_to(KernelMethod method, const PreparedKernel& kernel) {
  if (kernel.iterations == 0) return "the policy has no iterations";
  if (kernel.run_isolated != nullptr) {
    return method == KernelMethod::trace
               ? ""
               : "atomicheck::race_check runs each launch on one thread, so nothing can collide";
  }
  const std::string remedy = how_to_get_the_exact_method(kernel);
  if (method == KernelMethod::trace) return "for the exact method, " + remedy;
  if (kernel.launches == nullptr) return "a reduction or a scan needs the exact method: " + remedy;
  if (kernel.runs_on_host && !kernel.launches->can_run_here)
    return "teams on Threads, and those of a fixed size above 1, need the exact method: " + remedy;
  return {};
}

double budget_of(const KernelOptions& options, const PreparedKernel& kernel) {
  constexpr double default_seconds = 30;
  if (options.budget_seconds) return *options.budget_seconds;
  return kernel.measure_slowdown == nullptr
             ? default_seconds
             : std::ceil(default_seconds * kernel.measure_slowdown());
}

void examine(const KernelOptions& options, const PreparedKernel& kernel, KernelFindings& findings) {
  const bool is_exact = options.method == KernelMethod::automatic
                            ? kernel.run_isolated != nullptr
                            : options.method == KernelMethod::trace;
  findings.method = is_exact ? KernelMethod::trace : KernelMethod::collide;
  findings.no_verdict = obstacle_to(findings.method, kernel);
  if (!findings.no_verdict.empty()) return;
  if (!is_exact && options.method == KernelMethod::automatic) {
    findings.notes.push_back("Collisions can miss a rare race. For the exact method, " +
                             how_to_get_the_exact_method(kernel) + '.');
  }

  // The exact method sees all memory, and needs a copy only of what is shown to the caller.
  const HeldViews held = is_exact && !options.predicate ? HeldViews() : views_held_by(kernel);
  if (held.has_loose_pointer) {
    findings.no_verdict =
        "the functor holds a pointer to the device's memory whose extent is not known, so list "
        "that as a View";
    return;
  }
  std::vector<Output> outputs = kernel.outputs;
  outputs.insert(outputs.end(), held.unlisted.begin(), held.unlisted.end());
  const Originals originals(kernel, outputs);
  const KernelCheck check{options, kernel, originals, findings, budget_of(options, kernel)};
  is_exact ? check_exactly(check) : collide(check);
}

Result result_of(const std::vector<Result>& failures, const KernelFindings& findings) {
  Result result(Outcome::pass, findings.how);
  if (!failures.empty()) {
    result = failures.front();
    for (std::size_t index = 1; index < failures.size(); ++index)
      result.message += '\n' + failures[index].message;
  } else if (findings.failed()) {
    result = Result(Outcome::skipped, "the other check failed");
  } else if (!findings.no_verdict.empty()) {
    result = Result(Outcome::inconclusive, findings.no_verdict);
  }
  result.evidence = findings.evidence;
  result.evidence["iterations"] = findings.iterations;
  result.evidence["examined"] = findings.examined;
  return result;
}

void fill_report(const KernelOptions& options, const PreparedKernel& kernel,
                 KernelFindings& findings, double seconds) {
  const std::string name = id_part(options.name);
  const char* method = findings.method == KernelMethod::trace ? "trace" : "collide";
  Report& report = findings.report;
  const auto entry = [&](const char* question, const auto& failures) -> Entry {
    return {{kernel.space, "kernel", method, question, name, "", Topic::named(question)},
            "",
            false,
            result_of(failures, findings)};
  };
  report.entries = {entry("races", findings.races), entry("bounds", findings.stray_writes)};
  report.entries.front().result.seconds = seconds;
  report.environment = kernel.environment;
  describe_host(report.environment);
  report.environment.tier = "release";
  report.environment.seed = options.seed;
  report.suite = Suite::user_kernel;
  report.suite_checks = report.entries.size();
  // A sample that has no finding says nothing of the rest.
  report.complete = findings.failed() || findings.examined == findings.iterations;
  if (!report.complete) report.error = findings.no_verdict;
  report.partial = true;  // one kernel cannot stand for a whole space
}

}  // namespace

KernelReport check_prepared(const KernelOptions& options, const PreparedKernel& kernel) {
  if (options.budget_seconds && !(*options.budget_seconds > 0))
    throw std::invalid_argument("atomicheck: budget_seconds must be positive");
  if (options.name.empty()) throw std::invalid_argument("atomicheck: give the kernel a name");
  const auto start = std::chrono::steady_clock::now();
  const auto findings = std::make_shared<KernelFindings>();
  examine(options, kernel, *findings);
  findings->name = options.name;
  findings->noun = kernel.has_teams ? "team" : "iteration";
  findings->iterations = kernel.iterations;
  fill_report(options, kernel, *findings,
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return KernelReport(findings);
}

}  // namespace atomicheck::detail
