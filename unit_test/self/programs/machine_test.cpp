// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Limits, suspensions and too few cores give no verdict, and never a failure.

#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "unit_test/self/programs/atomicheck_program.hpp"

namespace atomicheck::testing {
namespace {

pid_t worker_of(const Running& running) {
  const std::string pid = std::to_string(running.pid());
  const std::string parent = "^PPid:\\s*" + pid + '$';
  const std::string file =
      run({"sh", "-c", "grep -ls '" + parent + "' /proc/[0-9]*/status"}).output;
  return std::stoi(file.substr(std::string("/proc/").size()));
}

// It goes on until it is stopped, and nearly always waits for its worker.
Words endless_run(const Words& arguments) {
  Words words{program("atomicheck"), "--tier=soak", "--verbose", "--gtest_repeat=-1",
              "--filter=" + space + "/values/kokkos/"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

void expect_no_verdict(const Finished& finished, const std::string& cause) {
  EXPECT_EQ(finished.code, 3) << finished.output;
  EXPECT_THAT(finished.output, Not(HasSubstr("FAIL")));
  EXPECT_THAT(last_line(finished.output), HasSubstr(cause));
}

TEST(Machine, ASuspendedJobDoesNotFail) {
  Running running(endless_run({"--timeout=2"}));
  running.await("pass " + space);
  kill(worker_of(running), SIGSTOP);  // first, so that no answer is on its way
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  kill(-running.pid(), SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(2500));
  kill(running.pid(), SIGCONT);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  kill(-running.pid(), SIGCONT);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  kill(running.pid(), SIGTERM);
  EXPECT_THAT(last_line(running.finish().output),
              ContainsRegex(" 0 fail.*; the run is incomplete"));
}

TEST(Machine, AWorkerThatIsKilledOrStoppedLeavesNoVerdict) {
  const Folder folder;
  const std::string defects = folder.write(
      "site.toml",
      "[[defect]]\nid='any'\nexplanation='e'\nworkaround='w'\n[[defect.where]]\nchecks='.*'\n"
      "symptoms=['crash', 'hang']");
  for (const int signal : {SIGKILL, SIGSTOP}) {
    Running running(endless_run({"--timeout=2", "--known-defects", defects}));
    running.await("pass " + space);
    kill(worker_of(running), signal);
    expect_no_verdict(running.finish(),
                      signal == SIGKILL ? "killed from outside" : "stopped the worker");
  }
}

class OpenMpMachine : public ::testing::Test {
 protected:
  void SetUp() override {
    if (space != "openmp") GTEST_SKIP() << "needs OpenMP as the default space";
  }
};

// Each limit strikes somewhere else: in the supervisor, while Kokkos starts, or in a check.
TEST_F(OpenMpMachine, ALimitOnMemoryIsNamed) {
  const auto limit = [](int mebibytes) {
    return in_shell("ulimit -v " + std::to_string(mebibytes << 10) + "; OMP_NUM_THREADS=2 \"$@\"");
  };
  if (atomicheck({"--version"}, limit(200)).code != 0) GTEST_SKIP() << "a sanitizer needs more";
  int limits_that_struck = 0;
  for (int mebibytes = 16; mebibytes < 200 && limits_that_struck < 8; mebibytes += 3) {
    if (atomicheck({"--version"}, limit(mebibytes)).code != 0) continue;
    const Finished finished = atomicheck(
        {"--tier=smoke", "--filter=openmp/memory/kokkos/fetch_add/int/"}, limit(mebibytes));
    if (finished.code == 0 || finished.output.find("never met") != std::string::npos) break;
    expect_no_verdict(finished, "ulimit -v");
    ++limits_that_struck;
  }
  EXPECT_GT(limits_that_struck, 0);
}

TEST_F(OpenMpMachine, ALimitOnProcessesIsNamed) {
  // The limit counts all processes of a user, and does not hold for root.
  const auto limit = [](const std::string& processes) -> Words {
    return {"OMP_NUM_THREADS=2", "setpriv", "--reuid=" + std::to_string(1000000 + getpid()),
            "prlimit", "--nproc=" + processes};
  };
  if (atomicheck({"--version"}, limit("1")).code != 0) GTEST_SKIP() << "needs to change its user";
  const std::string filter = "--filter=openmp/memory/kokkos/fetch_add/int/two_instances";
  for (const char* processes : {"1", "2", "3"})
    expect_no_verdict(atomicheck({filter}, limit(processes)), "ulimit -u");
  for (const char* processes : {"1", "2"})
    expect_no_verdict(atomicheck({filter, "--in-process"}, limit(processes)), "ulimit -u");
}

TEST_F(OpenMpMachine, ManyThreadsOnOneCoreGiveNoVerdict) {
  const Words one_core{"OMP_NUM_THREADS=64", "taskset", "-c", std::to_string(sched_getcpu())};
  expect_no_verdict(
      atomicheck({"--tier=smoke", "--filter=openmp/(values|tearing)/kokkos/.*/complex_double"},
                 one_core),
      "never met on openmp in the tearing checks");
}

}  // namespace
}  // namespace atomicheck::testing
