// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Failures, hangs, crashes and interruptions, with planted faults as their cause.

#include <csignal>
#include <map>

#include "unit_test/self/programs/atomicheck_program.hpp"

namespace atomicheck::testing {
namespace {

const std::string planted = program("atomicheck-planted");

std::map<std::string, std::string> symptoms_by_subject(const nlohmann::json& results) {
  std::map<std::string, std::string> symptoms;
  for (const auto& check : results.at("checks")) {
    symptoms[check.at("subject")] = check.value("symptom", check.at("outcome").get<std::string>());
  }
  return symptoms;
}

TEST(Supervisor, AFailureNamesItsValuesAndReplays) {
  const Finished first = run({planted, "--filter", "min_compares_unsigned", "--seed", "7"});
  EXPECT_EQ(first.code, 1);
  EXPECT_THAT(first.output,
              HasSubstr("Kokkos::atomic_min(&cell, -3) with cell = 5\n"
                        "  left 5 (0x0000000000000005), expected -3 (0xfffffffffffffffd)"));
  const std::string id = space + "/values/min_compares_unsigned/min/long_long";
  EXPECT_THAT(first.output,
              HasSubstr("replay: atomicheck-planted --filter '^" + id + "$' --seed 7"));

  const auto failure_of = [](const Finished& finished) {
    const std::size_t start = finished.output.find("FAIL ");
    return finished.output.substr(start, finished.output.find("replay") - start);
  };
  EXPECT_EQ(failure_of(run({planted, "--filter", '^' + id + '$', "--seed", "7"})),
            failure_of(first));
}

TEST(Supervisor, GoesOnAfterAHangAndACrash) {
  const Folder folder;
  const std::string filter =
      "loop_spins_on_nan|lock_table_not_set_up|values/none/exchange/double4|contention/"
      "plain_multiply";
  Running running({planted, "--timeout", "5", "--json", folder / "r.json", "--filter", filter});
  EXPECT_EQ(running.finish().code, 1);
  EXPECT_FALSE(running.left_a_process());
  const nlohmann::json results = folder.json("r.json");
  EXPECT_EQ(results["complete"], true);
  const auto symptoms = symptoms_by_subject(results);
  EXPECT_EQ(symptoms.size(), 4U);
  EXPECT_EQ(symptoms.at("loop_spins_on_nan"), "hang");
  EXPECT_EQ(symptoms.at("lock_table_not_set_up"), "crash");
  EXPECT_EQ(symptoms.at("none"), "pass");
}

TEST(Supervisor, AnInterruptionLeavesAValidIncompleteFile) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const Folder folder;
    Running running({planted, "--timeout", "600", "--json", folder / "r.json", "--verbose",
                     "--filter", "values/none/exchange/int$|loop_spins_on_nan"});
    running.await("none/exchange/int");
    kill(signal == SIGINT ? -running.pid() : running.pid(), signal);  // Ctrl-C reaches the group
    EXPECT_EQ(running.finish().code, 128 + signal);
    EXPECT_FALSE(running.left_a_process());
    const nlohmann::json results = folder.json("r.json");
    EXPECT_EQ(results["complete"], false);
    EXPECT_EQ(results["verdict"], "none");
    EXPECT_EQ(results["checks"].size(), 1U);
  }
}

TEST(Supervisor, ASitesDefectExcusesOnlyItsOwnSymptom) {
  const Folder folder;
  const std::string defects = folder.write("site.toml", R"(
    [[defect]]
    id = "by-value"
    explanation = "Compares with ==."
    workaround = "None."
    [[defect.where]]
    checks = '.*/compare_exchange/\w+'
    symptoms = ["compares-by-value"])");
  const Finished excused =
      run({planted, "--known-defects", defects, "--filter", "exchange_by_value"});
  EXPECT_EQ(excused.code, 0);
  EXPECT_THAT(excused.output, HasSubstr("known defect by-value (1): Compares with ==."));
  EXPECT_EQ(
      run({planted, "--known-defects", defects, "--filter", "exchange_by_value", "--strict"}).code,
      1);
  EXPECT_EQ(run({planted, "--known-defects", defects, "--filter", "only_low_half"}).code, 1);
}

}  // namespace
}  // namespace atomicheck::testing
