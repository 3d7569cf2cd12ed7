// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "atomicheck/engine/space/cores.hpp"
#include "atomicheck/engine/space/together.hpp"
#include "unit_test/self/program.hpp"

namespace atomicheck::detail {
namespace {

// `files` are below /sys/fs/cgroup.
std::optional<double> quota_with(const std::string& groups,
                                 const std::map<std::string, std::string>& files) {
  const testing::Folder root;
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(root / name).parent_path());
    root.write(name, text);
  };
  write("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) write("sys/fs/cgroup/" + name, text);
  return cpu_quota(root / "");
}

TEST(Cores, TheLeastQuotaOfAGroupAndThoseAboveItHolds) {
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "250000 100000\n"}}), 2.5);
  EXPECT_EQ(quota_with("0::/\n", {{"cpu.max", "max 100000\n"}}), std::nullopt);
  EXPECT_EQ(quota_with("0::/job/step\n", {{"job/cpu.max", "300000 100000\n"},
                                          {"job/step/cpu.max", "800000 100000\n"}}),
            3);
  const std::string old = "4:cpuset:/\n3:cpu,cpuacct:/docker/1f\n";
  const auto in_version_1 = [&](const char* quota) {
    return quota_with(old, {{"cpu,cpuacct/cpu.cfs_quota_us", quota},
                            {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  };
  EXPECT_EQ(in_version_1("50000\n"), 0.5);
  EXPECT_EQ(in_version_1("-1\n"), std::nullopt);
}

cpu_set_t this_core() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  return one;
}

// Runs the body beside a second thread that spins, and gives it the ids of both.
void beside_a_spinner(const std::function<void(const ThreadIds&)>& body) {
  std::atomic<pid_t> other = 0;
  std::atomic<bool> done = false;
  std::thread spinner([&] {
    for (other = gettid(); !done;) {
    }
  });
  while (other == 0) std::this_thread::yield();
  body({gettid(), other});
  done = true;
  spinner.join();
}

// Further load only adds to their waiting.
TEST(Cores, ThreadsOnOneCoreRunApartAndStillComeToAnEnd) {
  if (!std::filesystem::exists("/proc/self/schedstat"))
    GTEST_SKIP() << "the kernel counts no delays";
  std::thread([] {
    const cpu_set_t one = this_core();
    sched_setaffinity(0, sizeof one, &one);
    beside_a_spinner([](const ThreadIds& ids) {
      const RunTogether together(ids, 50);
      const auto start = Clock::now();
      for (const auto end = time_together() + Seconds(0.05); time_together() < end;) {
      }
      EXPECT_GT(time_apart(), (Clock::now() - start) / 3);
    });
  }).join();
}

TEST(Cores, ThreadsGetTheirAffinityBack) {
  const cpu_set_t before = allowed_cores();
  std::vector<std::jthread> load;
  for (int index = 0; index < 2 * std::min(CPU_COUNT(&before), 8); ++index) {
    load.emplace_back([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    });
  }
  beside_a_spinner([&](const ThreadIds& ids) {
    {
      const RunTogether together(ids, 5);
      for (const auto end = time_together() + Seconds(0.02); time_together() < end;) {
      }
    }
    for (const pid_t id : ids) {
      cpu_set_t after;
      sched_getaffinity(id, sizeof after, &after);
      EXPECT_TRUE(CPU_EQUAL(&before, &after));
    }
  });
}

}  // namespace
}  // namespace atomicheck::detail
