// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// check_kernel without the race checker.

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "unit_test/self/free_cores.hpp"
#include "unit_test/self/kernels/application_kernels.hpp"
#include "unit_test/self/kernels/small_kernels.hpp"

namespace atomicheck::testing {

using ::testing::AllOf;
using ::testing::AnyOf;
using Space = Kokkos::DefaultExecutionSpace;

MATCHER(LacksCores, "") {
  return detail::runs_on_cpu<Space>() && !arg.passed() && !arg.failed() &&
         (has_words(arg, "give each thread a core") || has_words(arg, "the space has one thread") ||
          has_words(arg, "a whole team on one core") || has_words(arg, "the whole kernel"));
}

// Where threads cannot meet, the report must say so, and the test is skipped. On free cores it must
// come to a verdict, if need be with a larger budget.
void expect_verdict(const std::function<KernelReport(const KernelOptions&)>& check,
                    const ::testing::Matcher<KernelReport>& verdict) {
  static std::uint64_t seed = 0;  // --gtest_repeat draws new orders
  for (double seconds = detail::runs_on_host<Space> ? 0.5 : 10;; seconds *= 2) {
    const KernelReport report = check({.budget_seconds = seconds, .seed = ++seed});
    if (::testing::Value(report, LacksCores())) {
      if (!threads_can_meet()) GTEST_SKIP() << report;
      if (seconds < 8) continue;
    }
    EXPECT_THAT(report, verdict);
    return;
  }
}

class CollidedApplication : public ::testing::TestWithParam<Application> {};

TEST_P(CollidedApplication, PassesUnlessItIsBroken) {
  const Application& application = GetParam();
  const bool is_refused =
      application.has_teams && detail::runs_on_host<Space> && !detail::has_host_teams<Space>;
  for (const bool broken : {false, true}) {
    const auto check = [&](const KernelOptions& options) {
      KernelReport report = application.check(options, broken);
      EXPECT_EQ(report.method(), KernelMethod::collide);
      return report;
    };
    if (is_refused) {
      expect_verdict(check, HasNoVerdict("teams on Threads"));
    } else if (broken) {
      expect_verdict(check, Fails("\nFAIL: kernel has "));
    } else {
      expect_verdict(check, AnyOf(Passes(), Fails("known defect sycl-locks-do-nothing")));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, CollidedApplication, ::testing::ValuesIn(applications),
                         [](const auto& test) { return std::string(test.param.name); });

// Sets a listed View, and counts in one that it reaches in some other way.
struct Tally {
  Ints listed{"listed", 4000};
  bool plainly = false;
  Ints held;
  Kokkos::View<Ints*> holder;
  int* pointer = nullptr;

  KOKKOS_FUNCTION void operator()(int i) const {
    listed(i) = 1;
    int* const counts = holder.data() != nullptr ? holder(0).data()
                        : held.data() != nullptr ? held.data()
                                                 : pointer;
    add(plainly, counts + i / 20, 1);
  }
};

class Unlisted : public ::testing::Test {
 protected:
  KernelReport check(const KernelOptions& options) const {
    KernelReport report = check_kernel(options, 4000, tally, tally.listed);
    EXPECT_THAT(on_host(counts), ::testing::Each(0));
    return report;
  }

  void expect_judged() {
    const auto check_tally = [this](const KernelOptions& options) { return check(options); };
    expect_verdict(check_tally, Passes());
    tally.plainly = true;
    expect_verdict(check_tally, Fails("FAIL counts.data()["));
  }

  Ints counts{"counts", 201};
  Tally tally;
};

TEST_F(Unlisted, AViewInTheFunctorIsComparedAndRestored) {
  tally.held = counts;
  expect_judged();
}

TEST_F(Unlisted, SoIsOneThatAnUnmanagedViewStartsAt) {
  tally.held = Ints(counts.data(), counts.size());
  expect_judged();
}

TEST_F(Unlisted, SoIsOneInAViewOfViews) {
  const Kokkos::View<char*> handles("handles", sizeof counts);
  detail::copy_bytes<Ints::memory_space, Kokkos::HostSpace>(
      reinterpret_cast<std::byte*>(handles.data()), detail::bytes_of_object(counts).data(),
      sizeof counts);
  tally.holder = Kokkos::View<Ints*>(reinterpret_cast<Ints*>(handles.data()), 1);
  expect_judged();
}

TEST_F(Unlisted, APointerOfUnknownExtentGetsNoVerdictUntilItIsListed) {
  tally.pointer = counts.data() + 1;
  EXPECT_THAT(check({}), HasNoVerdict("so list that as a View"));
  const Ints listed(tally.pointer, 200);
  expect_verdict([&](const auto& options) { return check_kernel(options, 4000, tally, listed); },
                 Passes());
}

int global_flag = 0;

TEST(Collisions, RunNoHostKernelThatWritesOtherMemory) {
  const HostInts a("a", 10);
  std::vector<int> flags(1);
  int local_flag = 0;
  for (int* const flag : {&global_flag, flags.data(), &local_flag}) {
    const Body body = [&](int i) { a(i) = *flag = 1; };
    EXPECT_THAT(check_on_host({}, 10, body, a), HasNoVerdict("it writes memory that is neither"));
    EXPECT_EQ(*flag, 0);
  }
}

TEST(Collisions, RunNoHostKernelThatWaitsOrThrows) {
  const HostInts a("a", 10);
  const Body relay = [&](int i) {
    while (i == 0 && Kokkos::atomic_load(&a(9)) == 0) {
    }
    Kokkos::atomic_store(&a(i), 1);
  };
  EXPECT_THAT(check_on_host({.budget_seconds = 0.2}, 10, relay, a),
              HasNoVerdict("the budget of 0.2 s did not cover the whole kernel"));
  const Body throws = [](int) { throw std::range_error("too far"); };
  EXPECT_THAT(check_on_host({}, 10, throws, a), HasNoVerdict("it crashed or threw"));
}

TEST(Collisions, ScaleOnlyTheDefaultBudgetByTheSlowdown) {
  const Body endless = [](int) {
    while (true) std::this_thread::yield();
  };
  const detail::IndexLaunches launches(Kokkos::RangePolicy<Host>(0, 1), endless);
  detail::PreparedKernel kernel = detail::prepare_space<Host>();
  kernel.iterations = 1;
  kernel.launches = &launches;
  kernel.measure_slowdown = [] { return 0.03; };  // below 1, so that the test is short
  EXPECT_THAT(detail::check_prepared({}, kernel), HasNoVerdict("the budget of 1 s"));
  EXPECT_THAT(detail::check_prepared({.budget_seconds = 0.2}, kernel),
              HasNoVerdict("the budget of 0.2 s"));
}

TEST(Collisions, FindAWriteOutsideTheViewAndTellOfTheExactMethod) {
  const HostInts a("a", 10);
  const std::vector<int> input(11, 1);
  const Body body = [&](int i) { a.data()[i] = input[i]; };
  EXPECT_THAT(check_on_host({}, 11, body, a),
              AllOf(Fails("a(10), outside the View's 10 cells"),
                    Reports("For the exact method, link atomicheck::race_check")));
}

TEST(Collisions, RestoreAnOutputThatTheFunctorHoldsIndirectly) {
  const HostInts a("a", 1);
  const Body body = [copy = a](int) { Kokkos::atomic_add(&copy(0), 1); };
  EXPECT_THAT(
      check_on_host({.predicate = [&] { return a(0) != 100; }}, 100, body, a),
      AllOf(Reports("reaches an output through another object"), Fails("the predicate is false")));
  EXPECT_EQ(a(0), 0);
}

TEST(Collisions, TakeNoSampleBecauseOfASlowFirstLaunch) {
  const HostInts a("a", 1000);
  std::array<int, 2> once{};  // a pipe with one byte, since the kernel may write no other memory
  ASSERT_EQ(pipe2(once.data(), O_NONBLOCK), 0);
  ASSERT_EQ(write(once[1], "1", 1), 1);
  const Body body = [&, caller = getpid()](int i) {
    if (char byte = 0; i == 0 && getpid() == caller && read(once[0], &byte, 1) == 1)
      std::this_thread::sleep_for(std::chrono::milliseconds(400));
    a(i) = i;
  };
  // Only a run of the whole kernel is put to the predicate.
  EXPECT_THAT(check_on_host({.predicate = [] { return false; }}, 1000, body, a),
              Fails("FAIL the predicate is false"));
  for (const int end : once) close(end);
}

TEST(Collisions, GiveNoPassOnASample) {
  const HostInts a("a", 1000);
  // Quick in the trial run, which is in another process.
  const Body body = [&, caller = getpid()](int i) {
    if (getpid() == caller) std::this_thread::sleep_for(std::chrono::microseconds(100));
    a(i % 1000) = 1;
  };
  const KernelReport report = check_on_host({.budget_seconds = 1}, 20'000, body, a);
  EXPECT_THAT(report, HasNoVerdict(Host().concurrency() > 1 ? "did not cover the whole kernel"
                                                            : "the space has one thread"));
  EXPECT_LT(report.coverage(), 1);
}

struct Sum {
  KOKKOS_FUNCTION void operator()(int i, int& part) const { part += i; }
};

TEST(Collisions, SayHowToGetWhatOnlyTheExactMethodDoes) {
  int sum = 0;
  EXPECT_THAT(check_kernel(10, reduction(Sum(), sum)), HasNoVerdict("link atomicheck::race_check"));
  EXPECT_THAT(check_on_host({.method = KernelMethod::trace}, 1, [](int) {}),
              HasNoVerdict("link atomicheck::race_check"));
}

TEST(Collisions, RefuseBadOptions) {
  EXPECT_THROW(check_on_host({.budget_seconds = 0}, 1, [](int) {}), std::invalid_argument);
  EXPECT_THROW(check_on_host({.name = ""}, 1, [](int) {}), std::invalid_argument);
}

}  // namespace atomicheck::testing
