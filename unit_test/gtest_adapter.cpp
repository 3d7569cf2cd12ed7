// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/gtest_adapter.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "atomicheck/cli/program.hpp"
#include "atomicheck/runner/run_program.hpp"
#include "atomicheck/runner/session.hpp"
#include "atomicheck/support/arguments.hpp"
#include "atomicheck/support/input_error.hpp"
#include "unit_test/gtest_report.hpp"

namespace atomicheck::detail {
namespace {

class CheckTest : public testing::Test {
 public:
  CheckTest(std::optional<Session>& session, std::size_t index, bool strict)
      : session_(session), index_(index), strict_(strict) {}

 private:
  // GoogleTest has three outcomes. Whatever is neither a pass nor a failure is a skip, with its
  // reason.
  void TestBody() override {
    const std::optional<Result> result = session_->run(index_);
    if (!result) GTEST_SKIP() << "the run had stopped";
    if (result->outcome == Outcome::pass) return;
    const std::string text = fmt::format("{}: {}", name_of(result->outcome), result->message);
    if (fails_run(result->outcome, strict_) && !session_->will_retry(*result)) FAIL() << text;
    GTEST_SKIP() << text;
  }

  std::optional<Session>& session_;
  std::size_t index_;
  bool strict_;
};

struct RunHasStopped : std::exception {};

// Only here is it known how many tests GoogleTest's own filter has left.
class PlanListener : public testing::EmptyTestEventListener {
 public:
  explicit PlanListener(Session& session) : session_(session) {}
  void OnTestProgramStart(const testing::UnitTest& tests) override {
    session_.expect(tests.test_to_run_count());
  }
  // Nothing else ends --gtest_repeat=-1.
  void OnTestIterationStart(const testing::UnitTest& /*tests*/, int iteration) override {
    if (iteration > 0 && session_.has_stopped()) throw RunHasStopped();
  }

 private:
  Session& session_;
};

// Without this, GoogleTest's report of a run that has no verdict holds only passes and skips.
class RequireVerdict : public testing::Environment {
 public:
  explicit RequireVerdict(Session& session) : session_(session) {}
  void TearDown() override {
    for (const Entry& entry : session_.retry_inconclusive()) {
      ADD_FAILURE() << entry.spec.id() << ": " << name_of(entry.result.outcome) << ": "
                    << entry.result.message;
    }
    const Verdict verdict = session_.verdict();
    if (verdict.code == exit_nothing_ran) ADD_FAILURE() << "NO VERDICT: " << verdict.reason;
  }

 private:
  Session& session_;
};

// Variables that were left from another test program must not make a pass of a part of the checks.
void ignore_selection_by_environment() {
  for (const char* name :
       {"GTEST_FILTER", "TESTBRIDGE_TEST_ONLY", "GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX"}) {
    if (std::getenv(name) == nullptr) continue;
    fmt::print(stderr, "{} is ignored: --filter, --gtest_filter and --shard select checks\n", name);
    unsetenv(name);
  }
  GTEST_FLAG_SET(filter, "*");  // its variables were read when the program was loaded
}

void start_google_test(Options options, const GoogleTestReport& report) {
  ignore_selection_by_environment();
  if (!report.flag().empty()) options.gtest_flags.push_back(report.flag());
  options.gtest_flags.insert(options.gtest_flags.begin(), options.program);
  std::vector<char*> arguments = argv_of(options.gtest_flags);
  int count = static_cast<int>(options.gtest_flags.size());
  testing::InitGoogleTest(&count, arguments.data());
  if (count > 1) throw InputError(fmt::format("GoogleTest does not accept '{}'", arguments[1]));
}

// "openmp/values/kokkos/min/long" becomes the test "kokkos/min/long" of the suite "openmp/values".
void register_tests(const Catalog& catalog, std::optional<Session>& session, bool strict) {
  for (std::size_t index = 0; index < catalog.size(); ++index) {
    const std::string suite = catalog[index].spec.space + '/' + catalog[index].spec.family;
    const std::string name = catalog[index].spec.id().substr(suite.size() + 1);
    testing::RegisterTest(
        suite.c_str(), name.c_str(), nullptr, nullptr, "atomicheck", 0,
        [&session, index, strict] { return new CheckTest(session, index, strict); });
  }
}

bool passes_all_tests() {
  GTEST_FLAG_SET(catch_exceptions, false);  // the session catches those of the checks
  try {
    return RUN_ALL_TESTS() == 0;
  } catch (const RunHasStopped&) {
    return false;
  }
}

}  // namespace

int run_as_google_tests(const Options& options, const Catalog& catalog) {
  const GoogleTestReport report(options);
  start_google_test(options, report);

  std::optional<Session> session;
  register_tests(catalog, session, options.strict);
  if (GTEST_FLAG_GET(list_tests)) {
    const int code = RUN_ALL_TESTS();
    report.save();
    return code;
  }

  session.emplace(catalog, options);
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new PlanListener(*session));
  testing::AddGlobalTestEnvironment(new RequireVerdict(*session));
  const bool google_test_failed = !passes_all_tests();
  const int code = session->finish();
  // Nothing may be thrown from here on, or the runner would supersede the results just saved.
  const int saved = exit_code_of("atomicheck", [&] {
    report.save();
    return int{exit_pass};
  });
  if (saved != exit_pass) return saved;
  return code == exit_pass && google_test_failed ? exit_fail : code;
}

}  // namespace atomicheck::detail
