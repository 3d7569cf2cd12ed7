// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The suite as suites.py runs it. The file MUTATION_CHECKS has the ids to run, in their order, or
// one of the words `races`, `others` and `codegen`. It stops at the first failure. Each check adds
// a row to MUTATION_ROWS: its id, outcome, symptom and seconds, and the probes that it reached.

#include <sys/time.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <map>

#include "atomicheck/runner/run_program.hpp"
#include "atomicheck/runner/session.hpp"
#include "atomicheck/suite/catalog.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/signals.hpp"
#include "unit_test/codegen/own_checks.hpp"
#include "unit_test/mutation/switch.hpp"

namespace atomicheck::detail {
namespace {

// Processor time without progress, so that a busy machine does not look like a hang.
constexpr double seconds_to_hang = 4;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr)
    throw InputError(std::string(name) + " is not set; use ./run lane mutation");
  return value;
}

void limit_time(Check& check) {
  check.run = [run = check.run, races = check.concurrent](Effort effort, Random& random) {
    const std::function<void()> report = [supervisor = effort] {
      set_timer(ITIMER_PROF, seconds_to_hang);
      supervisor.report_progress();
    };
    report();
    effort.on_progress = &report;
    // As many sequences as an optimised build runs on a quiet machine.
    if (!races) effort.evidence_timeout *= 20;
    return run(effort, random);
  };
}

Catalog make_limited_catalog() {
  Catalog catalog;
  if (std::getenv("MUTATION_CODEGEN") != nullptr) {
    codegen::add_own_checks(catalog);
  } else {
    catalog = make_catalog();
  }
  for (Check& check : catalog) limit_time(check);
  return catalog;
}

std::vector<std::size_t> wanted_checks(const Catalog& catalog) {
  std::map<std::string, std::vector<std::size_t>> groups;
  for (std::size_t index = 0; index < catalog.size(); ++index) {
    const Check& check = catalog[index];
    groups[check.spec.id()].push_back(index);
    const bool is_codegen = check.spec.family == "codegen";
    groups[is_codegen ? "codegen" : check.concurrent ? "races" : "others"].push_back(index);
  }
  std::vector<std::size_t> wanted;
  std::ifstream file(setting("MUTATION_CHECKS"));
  for (std::string name; file >> name;)
    wanted.insert(wanted.end(), groups.at(name).begin(), groups.at(name).end());
  return wanted;
}

int run_until_failure(const Options& options, const Catalog& catalog) {
  const std::vector<std::size_t> wanted = wanted_checks(catalog);
  Session session(catalog, options);
  session.expect(static_cast<int>(wanted.size()));
  std::ofstream rows(setting("MUTATION_ROWS"));
  for (const std::size_t index : wanted) {
    const std::optional<Result> result = session.run(index);
    if (!result) return session.finish();
    rows << catalog[index].spec.id() << '\t' << name_of(result->outcome) << '\t' << result->symptom
         << '\t' << result->seconds << '\t';
    for (int probe = 0; mutation::chosen == 0 && probe < mutation::most_probes; ++probe) {
      if (mutation::reached[probe] == 0) continue;
      rows << probe << ' ';
      mutation::reached[probe] = 0;
    }
    rows << '\n';
    if (result->outcome == Outcome::fail) return 1;
  }
  return 0;
}

}  // namespace
}  // namespace atomicheck::detail

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return run_program(argc, argv,
                     {Suite::full, make_limited_catalog, kokkos_runtime, run_until_failure});
}
