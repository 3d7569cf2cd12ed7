// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include <Kokkos_DynRankView.hpp>
#include <atomicheck/gtest.hpp>
#include <chrono>
#include <csignal>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "unit_test/self/kernels/application_kernels.hpp"
#include "unit_test/self/program.hpp"

namespace atomicheck::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

MATCHER_P(Reports, words, "") {
  return ::testing::PrintToString(arg).find(words) != std::string::npos;
}
MATCHER(Passes, "") { return arg.passed(); }

// An older Kokkos stores through a compare-exchange loop, which looks like any atomic update.
auto reports_stores(const char* words) {
  return ::testing::AnyOf(
      Reports(words),
      Reports(KOKKOS_VERSION < 50200 ? "NO VERDICT on kernel: a depends on the order" : words));
}

using Host = Kokkos::DefaultHostExecutionSpace;
using HostInts = Kokkos::View<int*, Kokkos::HostSpace>;
using HostDoubles = Kokkos::View<double*, Kokkos::HostSpace>;

// One type of functor for all small kernels, so that the launches are compiled once.
using Body = std::function<void(int)>;

template <class... Outputs>
KernelReport check_on_host(const KernelOptions& options, int count, const Body& body,
                           const Outputs&... outputs) {
  return check_kernel(options, Kokkos::RangePolicy<Host>(0, count), body, outputs...);
}

// The bodies refer to these Views, and do not copy them.
class TracedKernel : public ::testing::Test {
 protected:
  void SetUp() override {
    const KernelReport report = check(1, [&](int) { a(0) = 1; });
    if (report.coverage() == 0) GTEST_SKIP() << report;
  }

  KernelReport check(int count, const Body& body, std::function<bool()> predicate = nullptr) const {
    return check_on_host(
        {.predicate = std::move(predicate), .method = KernelMethod::trace, .budget_seconds = 600},
        count, body, a, b, x);
  }

  HostInts a{"a", 1000};
  HostInts b{"b", 1000};
  HostDoubles x{"x", 1000};
};

TEST_F(TracedKernel, NamesTheOnlyTwoIterationsThatShareACellAndTheLine) {
  const int line = __LINE__ + 1;
  const KernelReport report = check(1000, [&](int i) { x(i == 999 ? 3 : i) += 1; });
  EXPECT_THAT(
      report,
      AllOf(
          Reports(
              "FAIL x(3): iterations 3 and 999 both update it, and one does so without an atomic"),
          Reports("check_kernel_test.cpp:" + std::to_string(line) + '\n'),
          Reports("method: trace, of all 1,000 iterations")));
}

TEST_F(TracedKernel, LeavesTheViewsAndTheSignalHandlersAsTheyWere) {
  a(7) = 5;
  const int* const data = a.data();
  const auto former = signal(SIGTRAP, SIG_IGN);
  EXPECT_THAT(check(100, [&](int) { Kokkos::atomic_add(&a(7), 1); }),
              AllOf(Passes(), Reports("update them: a(7) 100%")));
  EXPECT_THROW(check(100, [&](int i) { a(7) = i == 50 ? throw std::range_error("") : 9; }),
               std::range_error);
  EXPECT_EQ(a.data(), data);
  EXPECT_EQ(a(7), 5);
  EXPECT_EQ(signal(SIGTRAP, former), SIG_IGN);
}

TEST_F(TracedKernel, AcceptsPrivateWritesAndFlags) {
  EXPECT_THAT(check(1000,
                    [&](int i) {
                      x(i) += i;
                      a(0) = 1;
                      a(1) |= 4;
                      if (a(2) == 0) a(2) = 7;
                      Kokkos::atomic_store(&a(3), 1);
                    }),
              Passes());
}

TEST_F(TracedKernel, AcceptsALockOfTheKernelsOwn) {
  EXPECT_THAT(check(100,
                    [&](int i) {
                      while (Kokkos::atomic_exchange(&a(0), 1) != 0) {
                      }
                      Kokkos::memory_fence();
                      b(0) += i;
                      Kokkos::memory_fence();
                      Kokkos::atomic_store(&a(0), 0);
                    }),
              Passes());
}

TEST_F(TracedKernel, TellsHowFarRoundingVaries) {
  const KernelReport report = check(1000, [&](int i) { Kokkos::atomic_add(&x(0), weight_of(i)); });
  EXPECT_THAT(report, AllOf(Passes(), Reports("x varies by up to")));
  EXPECT_GT(report.variations().at(2).largest_difference, 0);
  EXPECT_LT(report.variations().at(2).largest_difference, 1e-10);
}

TEST_F(TracedKernel, FindsAClaimMadeOfALoadAndAStore) {
  EXPECT_THAT(check(2,
                    [&](int i) {
                      if (Kokkos::atomic_load(&a(0)) == 0) Kokkos::atomic_store(&a(0), i + 1);
                    }),
              reports_stores("makes several calls on it, which are not atomic together"));
}

TEST_F(TracedKernel, FindsACapacityThatIsCheckedAndThenTaken) {
  EXPECT_THAT(check(100,
                    [&](int) {
                      if (Kokkos::atomic_load(&a(0)) < 10) Kokkos::atomic_add(&a(0), 1);
                    }),
              Reports("a(0) becomes 11, and not 10 as in either order"));
}

TEST_F(TracedKernel, FindsACompareExchangeThatIsNotRetried) {
  EXPECT_THAT(check(100,
                    [&](int) {
                      const int old = Kokkos::atomic_load(&a(0));
                      Kokkos::atomic_compare_exchange(&a(0), old, old + 1);
                    }),
              Reports("FAIL a(0): "));
}

TEST_F(TracedKernel, FindsACheckThenActOnALockBasedType) {
  const Kokkos::View<Stress, Kokkos::HostSpace> total("total");
  const Body body = [&](int) {
    Kokkos::atomic_store(&total(), Kokkos::atomic_load(&total()) + Stress{{1}});
  };
  EXPECT_THAT(check_on_host({}, 10, body, total), Reports("FAIL total(): "));
}

TEST_F(TracedKernel, FindsAMemberUpdatedBesideTheWholeValue) {
  const Kokkos::View<Stress, Kokkos::HostSpace> total("total");
  const Body body = [&](int i) {
    i == 0 ? Kokkos::atomic_add(&total().entry[0], 1.0) : Kokkos::atomic_add(&total(), Stress{{1}});
  };
  EXPECT_THAT(check_on_host({}, 2, body, total), Reports("one under a lock and one without"));
}

TEST_F(TracedKernel, NeedsAPredicateWhereTheOrderMatters) {
  const Body claim = [&](int i) { b(Kokkos::atomic_fetch_add(&a(0), 1)) = i; };
  EXPECT_THAT(check(100, claim), Reports("NO VERDICT on kernel: b depends on the order"));
  EXPECT_THAT(check(100, claim, [&] { return a(0) == 100; }), Passes());
  EXPECT_THAT(check(100, claim, [&] { return a(0) == 99; }),
              Reports("FAIL the predicate is false"));

  const Body last_wins = [&](int i) { Kokkos::atomic_store(&a(0), i + 1); };
  EXPECT_THAT(check(100, last_wins), reports_stores("so the last one wins"));
  EXPECT_THAT(check(100, last_wins, [&] { return a(0) > 0; }), Passes());
}

TEST_F(TracedKernel, FindsAStencilInPlace) {
  EXPECT_THAT(check(100, [&](int i) { x(i) = x(i + 1) + 1; }),
              Reports("iteration 0 reads it and iteration 1 writes it"));
}

TEST_F(TracedKernel, FindsWritesOutsideTheView) {
  EXPECT_THAT(check(1001, [&](int i) { x.data()[i] = 1; }),
              Reports("iteration 1000 writes x(1000), outside the View's 1000 cells"));
  EXPECT_THAT(check(1, [&](int i) { a.data()[i - 50'000'000] = 1; }),
              Reports("FAIL iteration 0 writes "));

  const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> whole("whole", 4, 4);
  const auto column = Kokkos::subview(whole, Kokkos::ALL, 1);
  EXPECT_THAT(check_on_host(
                  {}, 4, [&](int i) { column(i) = 1; }, column),
              Passes());
  EXPECT_THAT(check_on_host(
                  {}, 4, [&](int i) { column.data()[i] = 1; }, column),
              Reports("outside the View's 4 cells"));
}

struct Tagged {
  struct Tag {};
  Kokkos::DynRankView<int, Kokkos::HostSpace> plane;
  void operator()(Tag /*tag*/, int i, int j, int k) const { plane(i, j) += k + 1; }
};

TEST_F(TracedKernel, TakesAWorkTagAndADynRankView) {
  const Tagged functor{decltype(Tagged::plane)("plane", 4, 4)};
  const Kokkos::MDRangePolicy<Host, Kokkos::Rank<3>, Tagged::Tag> points({1, 2, 0}, {2, 3, 2});
  EXPECT_THAT(check_kernel(points, functor, functor.plane),
              Reports("plane(1, 2): iterations (1, 2, 0) and (1, 2, 1) both"));
}

TEST_F(TracedKernel, SeesStringInstructions) {
  EXPECT_THAT(check(2, [&](int i) { std::memset(&a(400 * i), i + 1, 500 * sizeof(int)); }),
              Reports("FAIL a(4"));
}

TEST_F(TracedKernel, HasNoVerdictIfNoOutputIsWritten) {
  EXPECT_THAT(check(10, [](int) {}),
              Reports("NO VERDICT on kernel: the kernel wrote none of the outputs"));
  EXPECT_THAT(check(0, [](int) {}), Reports("the policy has no iterations"));
}

TEST_F(TracedKernel, SamplesAKernelThatIsTooLarge) {
  const Body body = [&](int i) { Kokkos::atomic_add(&a(i % 1000), 1); };
  const KernelReport report = check_on_host({.budget_seconds = 0.5}, 2'000'000'000, body, a);
  EXPECT_THAT(
      report,
      AllOf(Passes(), Reports("of 2,000,000,000 iterations, to stay within the budget of 0.5 s"),
            Reports(" in the sample\n")));
  EXPECT_LT(report.coverage(), 1);
}

TEST_F(TracedKernel, FindsAMissingBarrier) {
  if (!detail::has_traceable_teams<Kokkos::DefaultExecutionSpace>)
    GTEST_SKIP() << "its teams cannot be traced";
  EXPECT_THAT(scratch_histogram({}, false, false), Reports("with no barrier between"));
}

TEST_F(TracedKernel, FindsABarrierThatNotAllThreadsReach) {
  if (detail::is_serial<Host>) GTEST_SKIP() << "its teams have one thread";
  if (!detail::has_traceable_teams<Host>) GTEST_SKIP() << "its teams cannot be traced";
  using Teams = Kokkos::TeamPolicy<Host>;
  const std::function<void(const Teams::member_type&)> body = [&](const Teams::member_type& team) {
    a(0) = 1;
    if (team.team_rank() == 0) team.team_barrier();
  };
  EXPECT_THAT(check_kernel(Teams(1, Kokkos::AUTO), body, a),
              Reports("team 0: its threads do not all reach a barrier"));
}

TEST_F(TracedKernel, FallsBackWhereTheFunctorHoldsAnOutputIndirectly) {
  const Body body = [copy = a](int) { Kokkos::atomic_add(&copy(0), 1); };
  const KernelReport report = check_on_host({.budget_seconds = 0.5}, 100, body, a);
  EXPECT_EQ(report.method(), KernelMethod::collide);
  EXPECT_THAT(report,
              AllOf(Reports("reaches an output through another object"), Not(Reports("FAIL"))));
  EXPECT_EQ(a(0), 0);
}

TEST_F(TracedKernel, SavesResultsThatTheGateJudges) {
  const Folder folder;
  check(2, [&](int i) { a(i) += 1; }).save(folder / "right.json");
  check(2, [&](int) { a(0) += 1; }).save(folder / "wrong.json");
  EXPECT_EQ(run({program("atomicheck-gate"), folder / "right.json"}).code, 0);
  const Finished gate = run({program("atomicheck-gate"), folder / "wrong.json"});
  EXPECT_EQ(gate.code, 1);
  EXPECT_THAT(gate.output, AllOf(HasSubstr("A race is in the application's kernel"),
                                 HasSubstr("a(0): iterations 0 and 1 both update it")));
}

TEST_F(TracedKernel, HasAGoogleTestForm) {
  const Kokkos::RangePolicy<Host> two(0, 2);
  EXPECT_TRUE(kernel_is_race_free(two, Body([&](int i) { a(i) += 1; }), a));
  EXPECT_THAT(kernel_is_race_free("count", two, Body([&](int) { a(0) += 1; }), a).message(),
              HasSubstr("FAIL: count has 1 fault"));
}

TEST(CheckKernel, CollidingFindsAWriteOutsideTheView) {
  const HostInts a("a", 10);
  EXPECT_THAT(check_on_host(
                  {.method = KernelMethod::collide}, 11, [&](int i) { a.data()[i] = 1; }, a),
              Reports("a(10), outside the View's 10 cells"));
}

TEST(CheckKernel, ASlowFirstLaunchDoesNotMakeASample) {
  const HostInts a("a", 1000);
  std::once_flag loaded;
  const Body body = [&](int i) {
    std::call_once(loaded, [] { std::this_thread::sleep_for(std::chrono::milliseconds(400)); });
    a(i) = i;
  };
  // Only a run of the whole kernel is put to the predicate.
  EXPECT_THAT(check_on_host({.predicate = [] { return false; }, .method = KernelMethod::collide},
                            1000, body, a),
              Reports("FAIL the predicate is false"));
}

TEST(CheckKernel, RefusesBadOptions) {
  const HostInts a("a", 1);
  EXPECT_THROW(check_on_host(
                   {.budget_seconds = 0}, 1, [](int) {}, a),
               std::invalid_argument);
  EXPECT_THROW(check_on_host(
                   {.name = ""}, 1, [](int) {}, a),
               std::invalid_argument);
}

}  // namespace
}  // namespace atomicheck::testing

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
