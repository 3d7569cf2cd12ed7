// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include <atomicheck/gtest.hpp>
#include <csignal>
#include <cstdint>
#include <stdexcept>

#include "unit_test/self/program.hpp"
#include "unit_test/self/programs/type_report_matchers.hpp"

namespace {

using atomicheck::check_type;
using atomicheck::testing::PassesIfLocksWork;
using atomicheck::testing::PassesUnlessBusy;
using atomicheck::testing::Says;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

struct alignas(16) Padded {
  double weight;
  std::int32_t index;
  KOKKOS_FUNCTION friend bool operator<(const Padded& a, const Padded& b) {
    return a.weight < b.weight;
  }
  KOKKOS_FUNCTION friend bool operator==(const Padded& a, const Padded& b) {
    return a.weight == b.weight && a.index == b.index;
  }
};

struct TwoFloats {
  float x;
  float y;
};

struct alignas(8) Pair {
  std::int32_t value;
  std::int32_t other;
  KOKKOS_FUNCTION friend Pair operator-(const Pair& a, const Pair& b) {
    return {a.value - b.value, a.other - b.other};
  }
};

// Under a lock, compare-exchange goes by ==, which here overlooks the last member.
struct LooselyEqual {
  std::int32_t member[3];
  KOKKOS_FUNCTION friend bool operator==(const LooselyEqual& a, const LooselyEqual& b) {
    return a.member[0] == b.member[0];
  }
};

template <int count>
struct Doubles {
  double member[count];
  KOKKOS_FUNCTION Doubles& operator+=(const Doubles& b) {
    for (int i = 0; i < count; ++i) member[i] += b.member[i];
    return *this;
  }
};

using Virial = Doubles<6>;

template <int count>
KOKKOS_FUNCTION Doubles<count> operator+(Doubles<count> a,
                                         const Doubles<count>& b) requires(count > 6) {
  return a += b;
}

template <int count>
std::vector<Doubles<count>> doubles() {
  std::vector<Doubles<count>> samples(3);
  for (int i = 0; i < 3 * count; ++i) samples[i / count].member[i % count] = 0.25 * i - 3;
  return samples;
}

// Each operator goes wrong in its own way on one operand.
struct FixedPoint {
  std::int32_t raw;

  KOKKOS_FUNCTION FixedPoint operator+(FixedPoint b) const {
    for (volatile bool waits = b.raw == 7; waits;) {
    }
    return {raw + b.raw};
  }
  KOKKOS_FUNCTION FixedPoint operator-(FixedPoint b) const {
    KOKKOS_IF_ON_HOST((if (b.raw == 9) throw std::range_error("out of range");))
    return {raw - b.raw};
  }
  // Not every processor traps on a zero divisor, and a sanitizer would come first.
  KOKKOS_FUNCTION FixedPoint operator/(FixedPoint b) const {
    KOKKOS_IF_ON_HOST((if (b.raw == 0) raise(SIGFPE);))
    return {raw * 4 / b.raw};
  }
  friend std::ostream& operator<<(std::ostream& out, FixedPoint a) { return out << a.raw / 4.0; }
};

const std::vector<Pair> pairs{{1, 2}, {-7, 40}, {300, 5}};

TEST(UserType, FindsTheOperationsAndSavesItsResults) {
  const auto report = check_type<Pair>(pairs);
  EXPECT_THAT(report, AllOf(PassesUnlessBusy(), Says("checked: sub, load, store and exchange\n")));
  EXPECT_TRUE(report.lock_free());
  EXPECT_THAT(report.warnings(), ElementsAre());
  const atomicheck::testing::Folder folder;
  report.save(folder / "r.json");
  EXPECT_THAT(folder.read("r.json"),
              AllOf(HasSubstr("/contention/kokkos/sub_fetch/Pair\""),
                    Not(HasSubstr("/contention/kokkos/add/")), HasSubstr("needs operator+")));
  EXPECT_THROW(report.save(folder / "absent/r.json"), std::runtime_error);
}

TEST(UserType, ChecksATensorAndTheLargestType) {
  const auto tensor = check_type(doubles<9>());
  EXPECT_THAT(tensor, PassesIfLocksWork());
  EXPECT_EQ(::testing::Value(tensor, Says("known defect lock-table-per-library: ")),
            atomicheck::testing::has_locks);
  EXPECT_THAT(tensor.checked(), Contains("atomic_add"));
  EXPECT_THAT(check_type(doubles<32>(), {.only = {"atomic_fetch_add"}}), PassesIfLocksWork());
}

TEST(UserType, SaysThatAddNeedsOperatorPlus) {
  EXPECT_THAT(check_type<Virial>(doubles<6>()),
              Says("not checked:\n  add: needs operator+, since Kokkos does not use +=\n"));
  EXPECT_THAT((check_type<Kokkos::Array<double, 3>>({{1, 2, 3}, {4, 5, 6}}).not_checked()),
              Contains(FieldsAre("atomic_add", "needs operator+")));
}

TEST(UserType, DoesNotPassWithoutARequiredOperation) {
  const auto report = check_type<Virial>(doubles<6>(), {.require = {"add"}});
  EXPECT_FALSE(report.passed());
  EXPECT_FALSE(atomicheck::atomics_work<Virial>(doubles<6>(), {.only = {"add"}}));
  EXPECT_THAT(report, Says("atomic_add is required, and was not checked: needs operator+"));
  const atomicheck::testing::Folder folder;
  report.save(folder / "r.json");
  const auto gate = atomicheck::testing::run(
      {atomicheck::testing::program("atomicheck-gate"), folder / "r.json"});
  EXPECT_EQ(gate.code, 1);
  EXPECT_THAT(gate.output, HasSubstr("atomic_add is required"));
}

TEST(UserType, ChecksOnlyWhatIsNamed) {
  const auto report = check_type<Pair>(pairs, {.only = {"sub", "Kokkos::atomic_load"}});
  EXPECT_THAT(report, PassesUnlessBusy());
  EXPECT_THAT(report.checked(),
              ElementsAre("atomic_sub", "atomic_fetch_sub", "atomic_sub_fetch", "atomic_load"));
  EXPECT_THAT(report.not_checked(), Contains(FieldsAre("atomic_exchange", "not named in `only`")));
}

TEST(UserType, NeverComputesAnOperationThatIsLeftOut) {
  EXPECT_THAT(check_type<FixedPoint>({{6}, {0}, {9}}, {.only = {"add"}}), PassesUnlessBusy());
}

TEST(UserType, WarnsOfPaddingAndToleratesTies) {
  const auto report = check_type<Padded>({{1.5, 1}, {1.5, 2}, {-3, 7}, {8, 9}});
  EXPECT_THAT(report,
              AllOf(PassesIfLocksWork(), Says("compare_exchange: Kokkos promises no result")));
  EXPECT_THAT(report.warnings(), ElementsAre(HasSubstr("Padded has padding")));
}

TEST(UserType, WarnsOfAlignmentBelowSize) {
  EXPECT_THAT(check_type<TwoFloats>({{1, 2}, {3, 4}}).warnings(),
              ElementsAre(HasSubstr("Declare it alignas(8)")));
}

TEST(UserType, WarnsOnceOfATypeThatTheUserCannotChange) {
  if (sizeof(Kokkos::pair<double, int>) != 16) GTEST_SKIP() << "here it has no padding";
  ::testing::internal::CaptureStderr();
  const auto report = check_type<Kokkos::pair<double, int>>({{1.5, 1}, {-3, 7}}, {.only = {"min"}});
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  const auto advice =
      AllOf(HasSubstr("Kokkos::pair<double, int> has"), HasSubstr("struct of your own"));
  EXPECT_THAT(report.warnings(), ElementsAre(advice, advice));
}

TEST(UserType, FailsATypeWhoseAtomicsAreWrongAndShowsItsBytesInMemoryOrder) {
  const ::testing::AssertionResult result =
      atomicheck::atomics_work<LooselyEqual>({{{1, 2, 3}}, {{1, 5, 6}}, {{7, 8, 9}}});
  EXPECT_FALSE(result);
  EXPECT_THAT(
      result.message(),
      AllOf(HasSubstr("updated under a lock"),
            HasSubstr("/values/kokkos/compare_exchange/LooselyEqual"),
            ::testing::ContainsRegex("with cell = samples.[01].\n"),
            ::testing::ContainsRegex("expected bytes 01-00-00-00 0[25]-00-00-00 0[36]-00-00-00"),
            HasSubstr("known defect locked-compare-exchange-by-value"),
            HasSubstr("Give LooselyEqual an operator<<")));
}

namespace other {
struct Pair {
  std::int32_t value;
};
}  // namespace other

TEST(UserType, HasIdsApartFromItsNamesakeInAnotherNamespace) {
  const atomicheck::testing::Folder folder;
  check_type<other::Pair>({{1}, {2}}, {.only = {"load"}}).save(folder / "r.json");
  EXPECT_THAT(folder.read("r.json"), HasSubstr("/values/kokkos/load/other::Pair\""));
}

TEST(UserType, RefusesBadArguments) {
  EXPECT_THROW(check_type<Pair>({}), std::invalid_argument);
  EXPECT_THROW(check_type<Pair>({{1, 2}, {1, 2}}), std::invalid_argument);
  EXPECT_THROW(check_type<Pair>(pairs, {.timeout_seconds = 0}), std::invalid_argument);
  EXPECT_THAT(
      [] { check_type<Pair>(pairs, {.only = {"plus"}}); },
      ThrowsMessage<std::invalid_argument>(AllOf(HasSubstr("'plus'"), HasSubstr("add, sub"))));
}

TEST(UserType, LeavesSignalHandlersAsItFoundThem) {
  const auto former = signal(SIGFPE, SIG_IGN);
  check_type<Pair>(pairs, {.only = {"load"}});
  EXPECT_EQ(signal(SIGFPE, former), SIG_IGN);
}

TEST(UserTypeDeathTest, ACrashNamesTheCheckAndTheSample) {
  EXPECT_DEATH(check_type<FixedPoint>({{6}, {-2}, {0}}),
               "values/kokkos/div/FixedPoint crashed with SIGFPE.*in operator/.*"
               "operand: samples.2., 0\n");
}

TEST(UserTypeDeathTest, AHangNamesTheCheckAndTheSample) {
  EXPECT_DEATH(check_type<FixedPoint>({{6}, {7}}, {.timeout_seconds = 1}),
               "values/kokkos/add/FixedPoint hangs.*operand: samples.1., 1.75\n");
}

TEST(UserType, AnExceptionNamesTheCheckAndReachesTheCaller) {
  ::testing::internal::CaptureStderr();
  EXPECT_THROW(check_type<FixedPoint>({{6}, {9}}), std::range_error);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("sub/FixedPoint threw an exception"), HasSubstr("samples[1], 2.25")));
}

}  // namespace
