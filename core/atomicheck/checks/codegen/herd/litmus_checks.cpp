// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The suite's own litmus tests, with the threads that a compiler made of them.

#include <algorithm>
#include <cstdio>

#include "atomicheck/checks/codegen/herd/checks.hpp"
#include "atomicheck/engine/litmus/search.hpp"
#include "atomicheck/engine/litmus/tests.hpp"

namespace atomicheck::detail::codegen::herd {
namespace {

// Plays a role only to learn which of the test's registers it reports.
struct ReportFinder {
  std::vector<int>* reported;

  static void write(int /*location*/, unsigned /*value*/) {}
  static void release(int /*location*/, unsigned /*value*/) {}
  static void store(int /*location*/, unsigned /*value*/) {}
  static void increment(int /*location*/) {}
  static void fence() {}
  static unsigned read(int /*location*/) { return 0; }
  static unsigned acquire(int /*location*/) { return 0; }
  static unsigned load(int /*location*/) { return 0; }
  static unsigned acquire_exchange(int /*location*/, unsigned /*value*/) { return 0; }

  template <class... Values>
  void report(int first, Values... /*values*/) const {
    for (int index = 0; index < int{sizeof...(Values)}; ++index) reported->push_back(first + index);
  }
};

using Threads = std::array<std::string_view, most_roles>;

Result ask_about(int number, const Threads& threads, const Dialect& dialect, const Herd7& herd7) {
  const LitmusTest& definition = litmus::All::tests.at(number);
  Test test;
  std::map<int, std::string> names;  // of what the test's registers stand for
  if (definition.sees_memory) names = {{2, "x"}, {3, "y"}};
  for (int role = 0; role < definition.roles; ++role) {
    if (threads.at(role).empty()) throw NoAnswer("the assembly lacks a thread");
    test.threads.push_back(translate(read_listing(threads.at(role), dialect.isa(), 2), dialect));
    std::vector<int> reported;
    litmus::All::run(number, role, ReportFinder{&reported});
    for (int index = 0; index < std::ssize(reported); ++index)
      names[reported[index]] = register_of(role, dialect.argument(index), dialect);
  }
  for (const auto& [index, name] : names) test.observed.push_back(name);

  const Answer answer = herd7.ask(test, dialect);
  if (answer.states.empty()) throw NoAnswer("the threads never end in " + answer.file.string());
  Result result(Outcome::pass);
  result.evidence["states"] = answer.states.size();
  return answer
      .failure_if([&](const State& state) {
        Seen seen{0};
        for (const auto& [index, name] : names)
          seen.outcome |= capped(static_cast<std::uint32_t>(state.at(name))) << (2 * index);
        return definition.forbidden(seen);
      })
      .value_or(result);
}

}  // namespace

void add_litmus_checks(Catalog& catalog, const HostAssembly& assembly, const Herd7& herd7) {
  constexpr std::string_view function = "atomicheck_threadI";
  std::map<std::pair<int, int>, Threads> tests;
  for (const auto& [symbol, text] : find_functions(assembly.text, function)) {
    const std::string arguments(symbol.substr(symbol.find(function) + function.size()));
    int test = 0;
    int variant = 0;
    int role = 0;
    if (std::sscanf(arguments.c_str(), "Li%dELi%dELi%dE", &test, &variant, &role) == 3)
      tests[{test, variant}].at(role) = text;
  }
  for (const auto& [key, threads] : tests) {
    const CheckSpec spec = litmus_spec(assembly.space, "codegen", "litmus", key.first,
                                       static_cast<Variant>(key.second));
    catalog.push_back({spec.with_variant(assembly.name + "/herd7"),
                       answered([number = key.first, roles = threads, isa = assembly.isa, herd7] {
                         return ask_about(number, roles, Dialect(isa), herd7);
                       })});
  }
}

}  // namespace atomicheck::detail::codegen::herd
