// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// check_kernel with atomicheck::race_check linked. The program's exit code shows that none of these
// findings is the process's own.

#include <pthread.h>

#include <Kokkos_DynRankView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <atomicheck/gtest.hpp>
#include <csignal>
#include <stdexcept>

#include "unit_test/self/kernels/application_kernels.hpp"
#include "unit_test/self/kernels/small_kernels.hpp"
#include "unit_test/self/program.hpp"

namespace atomicheck::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Far more than any of these kernels needs on a busy machine.
const KernelOptions long_budget{.budget_seconds = 3600};

class ExactApplication : public ::testing::TestWithParam<Application> {};

TEST_P(ExactApplication, PassesUnlessItIsBroken) {
  const KernelReport right = GetParam().check(long_budget, false);
  EXPECT_THAT(right, Passes());
  EXPECT_EQ(right.method(), KernelMethod::trace);
  EXPECT_EQ(right.coverage(), 1);
  EXPECT_THAT(GetParam().check(long_budget, true),
              Fails(std::string("\nFAIL ") + GetParam().racy_cell));
}

INSTANTIATE_TEST_SUITE_P(All, ExactApplication, ::testing::ValuesIn(applications),
                         [](const auto& test) { return std::string(test.param.name); });

class ExactKernel : public ::testing::Test {
 protected:
  KernelReport check(int count, const Body& body, std::function<bool()> predicate = nullptr) const {
    return check_on_host(with(std::move(predicate)), count, body, a, b, x);
  }

  static KernelOptions with(std::function<bool()> predicate) {
    KernelOptions options = long_budget;
    options.predicate = std::move(predicate);
    return options;
  }

  HostInts a{"a", 1000};
  HostInts b{"b", 1000};
  HostDoubles x{"x", 1000};
};

TEST_F(ExactKernel, NamesTheOnlyTwoIterationsThatShareACellAndTheLine) {
  const int line = __LINE__ + 1;
  const KernelReport report = check(1000, [&](int i) { x(i == 999 ? 3 : i) += 1; });
  EXPECT_THAT(report, AllOf(Fails("FAIL x(3): iterations 3 and 999 "),
                            Reports("exact_test.cpp:" + std::to_string(line)),
                            Reports("method: trace, of all 1,000 iterations")));
}

TEST_F(ExactKernel, FindsAMaximumThatOnlyTheFirstIterationStores) {
  b(0) = 9;
  b(999) = 5;
  const Body largest = [&](int i) {
    if (b(i) > a(0)) a(0) = b(i);
  };
  EXPECT_THAT(check(1000, largest), Fails("FAIL a(0): "));
}

TEST_F(ExactKernel, FindsAScatterInALoopThatCanBeVectorised) {
  for (int entry = 0; entry < 1000; ++entry) a(entry) = entry == 999 ? 0 : entry;
  const Body scatter = [node = a.data(), f = x.data()](int element) {
    for (int j = 0; j < 40; ++j) f[node[40 * element + j]] += j;
  };
  EXPECT_THAT(check(25, scatter), Fails("FAIL x(0): iterations 0 and 24 "));
}

TEST_F(ExactKernel, FindsASumOfZeros) {
  EXPECT_THAT(check(100, [&](int i) { x(i / 2) += b(i); }), Fails("FAIL x(0): "));
}

TEST_F(ExactKernel, FindsARaceThroughAnUnmanagedRow) {
  const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> whole("whole", 4, 4);
  const HostInts row(&whole(2, 0), 4);
  const Body count = [row](int) { row(1) += 1; };
  EXPECT_THAT(check_on_host(long_budget, 2, count, whole), Fails("FAIL whole"));
}

int global_count = 0;

TEST_F(ExactKernel, FindsRacesInMemoryThatIsNotListedAndChangesNone) {
  std::vector<int> counts(1);
  const Body count = [&](int) {
    a(0) += 1;
    counts[0] += 1;
    global_count += 1;
  };
  EXPECT_THAT(check_on_host(long_budget, 2, count, b),
              AllOf(Fails("FAIL a(0): "), Reports("has 3 faults")));
  EXPECT_EQ(a(0) + counts[0] + global_count, 0);
}

TEST_F(ExactKernel, ChecksAHundredMillionIterationsToTheLast) {
  constexpr int count = 100'000'000;
  const Body ends = [cell = a.data()](int i) {
    if (i == 0 || i == count - 1) *cell += 1;
  };
  const KernelReport report = check(count, ends);
  EXPECT_THAT(report, Fails("iterations 0 and 99999999 "));
  EXPECT_EQ(report.coverage(), 1);
}

TEST_F(ExactKernel, NeitherPassesNorReleasesWhatTheBudgetCutShort) {
  const Body endless = [&](int i) {
    while (Kokkos::atomic_fetch_add(&a(0), 1) >= 0 && i == 5) {
    }
  };
  const KernelReport report = check_on_host({.budget_seconds = 0.2}, 10, endless, a);
  EXPECT_THAT(report, HasNoVerdict("the budget of 0.2 s did not cover the whole kernel"));
  EXPECT_LE(report.coverage(), 0.5);
  const Folder folder;
  report.save(folder / "part.json");
  const Finished gate = run({program("atomicheck-gate"), folder / "part.json"});
  EXPECT_EQ(gate.code, 1) << gate.output;
  EXPECT_THAT(gate.output, HasSubstr("did not cover the whole kernel"));
}

TEST_F(ExactKernel, EndsAnIterationThatWaitsForALaterOne) {
  const Body relay = [&](int i) {
    while (i == 0 && Kokkos::atomic_load(&a(9)) == 0) {
    }
    Kokkos::atomic_store(&a(i), 1);
  };
  EXPECT_THAT(check(10, relay), Fails("FAIL a(9): iteration 0 waits"));
}

TEST_F(ExactKernel, HasAVerdictForACallerThatBlocksSignals) {
  sigset_t all;
  sigset_t former;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &former);
  const auto handler = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_THAT(check(10, [&](int i) { a(i) += 1; }), Passes());
  EXPECT_THAT(check(10, [&](int) { a(0) += 1; }), Fails("FAIL a(0): "));
  std::signal(SIGCHLD, handler);
  pthread_sigmask(SIG_SETMASK, &former, nullptr);
}

TEST_F(ExactKernel, PassesWhatDependsOnTheOrderWithNoPredicate) {
  const Body cancel = [&](int i) {
    Kokkos::atomic_add(&x(0), (i < 500 ? 1 : -1) * weight_of(i % 500));
  };
  EXPECT_THAT(check(1000, cancel), Passes());
  EXPECT_THAT(check(100, [&](int i) { b(Kokkos::atomic_fetch_add(&a(0), 1)) = i; }),
              AllOf(Passes(), Reports("in 6 orders, b depends on the order")));

  const Kokkos::Random_XorShift64_Pool<Host> pool(1);
  const Body draw = [&](int i) {
    auto generator = pool.get_state();
    x(i) = generator.drand();
    pool.free_state(generator);
  };
  EXPECT_THAT(check(100, draw), Passes());

  const Kokkos::UnorderedMap<int, int, Host> map(100);
  EXPECT_THAT(check(100, [&](int i) { a(i) = map.insert(i / 2, i).success() ? 1 : 0; }), Passes());
  EXPECT_FALSE(map.exists(0));
}

TEST_F(ExactKernel, FindsAPlainReadOfANeighboursStoreThoughThePredicateHolds) {
  const Body sweep = [&](int i) { Kokkos::atomic_store(&x(i + 1), x(i) + 1); };
  EXPECT_THAT(check(100, sweep, [] { return true; }), Fails("FAIL x(1): "));
}

TEST_F(ExactKernel, TakesAReductionWithSeveralResults) {
  double sum = -1;
  int most = -1;
  const auto check_sum = [&](bool counts_plainly, double expected) {
    const auto energy = [=, count = a](int i, double& part, int& largest) {
      add(counts_plainly, &count(0), 1);
      part += 0.5;
      largest = std::max(largest, i);
    };
    return check_kernel(with([&] { return sum == expected && most == 99 && a(0) == 100; }),
                        Kokkos::RangePolicy<Host>(0, 100),
                        reduction(energy, sum, Kokkos::Max<int>(most)));
  };
  EXPECT_THAT(check_sum(false, 50), AllOf(Passes(), Reports("result is the same to the bit")));
  EXPECT_THAT(check_sum(false, 49), Fails("the predicate is false"));
  EXPECT_THAT(check_sum(true, 50), Fails("FAIL a(0): "));
  EXPECT_EQ(sum, -1);
  EXPECT_EQ(most, -1);
  EXPECT_EQ(a(0), 0);
}

TEST_F(ExactKernel, TakesAScan) {
  int total = -1;
  const auto check_packing = [&](bool checks_first) {
    const auto pack = [=, kept = b](int i, int& place, bool is_final) {
      if (is_final && (i % 2 == 0 || !checks_first)) kept(place) = i;
      place += i % 2 == 0 ? 1 : 0;
    };
    return check_kernel(with([&] { return total == 50 && b(49) == 98; }), 100,
                        prefix_scan(pack, total), b);
  };
  EXPECT_THAT(check_packing(true), Passes());
  EXPECT_THAT(check_packing(false), Fails("FAIL b(1): iterations 1 and 2 "));
  EXPECT_EQ(total, -1);
}

TEST_F(ExactKernel, PutsEachOrderToThePredicate) {
  const Body claim = [&](int i) { b(Kokkos::atomic_fetch_add(&a(0), 1)) = i; };
  EXPECT_THAT(check(100, claim, [&] { return a(0) == 100; }), Passes());
  EXPECT_THAT(check(100, claim, [&] { return b(0) == 0; }),
              Fails("the predicate is false after a run on one thread in another order"));
  EXPECT_EQ(a(0), 0);
}

TEST_F(ExactKernel, TellsHowFarRoundingVariesAndWhichCellsAreHottest) {
  const KernelReport report = check(1000, [&](int i) {
    Kokkos::atomic_add(&x(0), weight_of(i));
    for (int twice = 0; twice < 2 && i % 4 == 0; ++twice) Kokkos::atomic_add(&a(7), 1);
    b(i) = 1;
  });
  EXPECT_THAT(report, AllOf(Passes(), Reports("x varies by up to"),
                            Reports("that update them: x(0) 100%, a(7) 25%\n")));
  EXPECT_GT(report.variations().at(2).largest_difference, 0);
  EXPECT_LT(report.variations().at(2).largest_difference, 1e-10);
  EXPECT_EQ(report.hottest_cells().at(1).share, 0.25);
}

TEST_F(ExactKernel, FindsACapacityThatIsCheckedAndThenTaken) {
  const Body take = [&](int) {
    if (Kokkos::atomic_load(&a(0)) < 10) Kokkos::atomic_add(&a(0), 1);
  };
  EXPECT_THAT(check(100, take), Fails("FAIL a(0): "));
}

TEST_F(ExactKernel, FindsWritesOutsideTheView) {
  EXPECT_THAT(check(1001, [&](int i) { x.data()[i] = 1; }), Fails("iteration 1000 writes"));

  const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> whole("whole", 4, 4);
  const auto column = Kokkos::subview(whole, Kokkos::ALL, 1);
  const Body by_index = [&](int i) { column(i) = 1; };
  const Body by_pointer = [&](int i) { column.data()[i] = 1; };
  EXPECT_THAT(check_on_host(long_budget, 4, by_index, column), Passes());
  EXPECT_THAT(check_on_host(long_budget, 4, by_pointer, column),
              Fails("outside the View's 4 cells"));
}

TEST_F(ExactKernel, OutlivesAKernelThatAbortsThrowsOrExits) {
  EXPECT_THAT(check(1, [](int) { std::abort(); }), Fails("the kernel was ended by signal 6"));
  EXPECT_THAT(check(1, [](int) { throw std::range_error("too far"); }),
              HasNoVerdict("the launch threw: too far"));
  EXPECT_THAT(check(1, [](int) { std::_Exit(0); }), HasNoVerdict("ended without an answer"));
}

struct Tagged {
  struct Tag {};
  Kokkos::DynRankView<int, Kokkos::HostSpace> plane;
  void operator()(Tag /*tag*/, int i, int j, int k) const { plane(i, j) += k + 1; }
};

TEST_F(ExactKernel, TakesAWorkTagAndADynRankView) {
  const Tagged functor{decltype(Tagged::plane)("plane", 4, 4)};
  using Points = Kokkos::MDRangePolicy<Host, Kokkos::Rank<3>, Tagged::Tag>;
  EXPECT_THAT(check_kernel(long_budget, Points({1, 2, 0}, {2, 3, 2}), functor, functor.plane),
              Fails("iterations (1, 2, 0) and (1, 2, 1) "));
  EXPECT_THAT(check_kernel(long_budget, Points({1, 2, 5}, {4, 4, 6}), functor, functor.plane),
              AllOf(Passes(), Reports("in 6 orders, plane is the same to the bit")));
}

TEST_F(ExactKernel, TakesAFixedTeamSizeForAnyOnlyIfItIsTold) {
  using Teams = Kokkos::TeamPolicy<Host>;
  const auto count = [counts = a](const Teams::member_type& team) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 8),
                         [&](int) { counts(team.league_rank()) += 1; });
  };
  KernelOptions options = long_budget;
  EXPECT_THAT(check_kernel(options, Teams(3, 1), count, a), Passes());
  options.any_team_size = true;
  EXPECT_THAT(check_kernel(options, Teams(3, 1), count, a),
              AllOf(Fails("FAIL a(0): "), Reports("of all 3 teams")));
}

TEST_F(ExactKernel, HasNoVerdictWithoutWorkOrOnCollisions) {
  EXPECT_THAT(check(10, [](int) {}), HasNoVerdict("the kernel wrote nothing"));
  EXPECT_THAT(check(0, [](int) {}), HasNoVerdict("the policy has no iterations"));
  EXPECT_THAT(check_on_host({.method = KernelMethod::collide}, 2, [&](int) { a(0) += 1; }),
              HasNoVerdict("nothing can collide"));
}

TEST_F(ExactKernel, SavesResultsThatTheGateJudgesAndComparesWithOlderOnes) {
  const Folder folder;
  check(2, [&](int i) { a(i) += 1; }).save(folder / "right.json");
  check(2, [&](int) { a(0) += 1; }).save(folder / "wrong.json");
  const std::string gate = program("atomicheck-gate");
  EXPECT_EQ(run({gate, folder / "right.json"}).code, 0);
  const Finished wrong = run({gate, folder / "wrong.json"});
  EXPECT_EQ(wrong.code, 1);
  EXPECT_THAT(wrong.output, AllOf(HasSubstr("A race is in the application's kernel"),
                                  HasSubstr("a(0): iterations 0 and 1 ")));
  // The ids of a file from 0.2.0, but for the space.
  const std::string saved = folder.read("wrong.json");
  EXPECT_THAT(saved, AllOf(HasSubstr("/kernel/trace/races/kernel\""),
                           HasSubstr("/kernel/trace/bounds/kernel\"")));
}

TEST_F(ExactKernel, HasAGoogleTestForm) {
  const Kokkos::RangePolicy<Host> two(0, 2);
  EXPECT_TRUE(kernel_is_race_free(two, Body([&](int i) { a(i) += 1; }), a));
  EXPECT_THAT(kernel_is_race_free("count", two, Body([&](int) { a(0) += 1; })).message(),
              HasSubstr("FAIL: count has 1 fault"));
}

}  // namespace
}  // namespace atomicheck::testing
