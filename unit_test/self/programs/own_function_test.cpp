// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// An application's own atomic functions. The order of declarations and includes is what is tested.

#include <Kokkos_Core.hpp>

namespace md {

template <int variant>
struct Vector {
  double x, y, z;
  KOKKOS_FUNCTION Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
};

using DeclaredBefore = Vector<0>;
using DeclaredAfter = Vector<1>;

template <class V>
KOKKOS_FUNCTION void add_x_and_y(V* cell, const V& operand) {
  Kokkos::atomic_add(&cell->x, operand.x);
  Kokkos::atomic_add(&cell->y, operand.y);
}

}  // namespace md

namespace Kokkos {
KOKKOS_INLINE_FUNCTION void atomic_add(md::DeclaredBefore* cell,
                                       const md::DeclaredBefore& operand) {
  md::add_x_and_y(cell, operand);
  atomic_add(&cell->z, operand.z);
}
}  // namespace Kokkos

#include <atomicheck/check_function.hpp>
#include <atomicheck/check_type.hpp>

#include "unit_test/self/free_cores.hpp"
#include "unit_test/self/program.hpp"
#include "unit_test/self/programs/type_report_matchers.hpp"

namespace Kokkos {
KOKKOS_INLINE_FUNCTION void atomic_add(md::DeclaredAfter* cell, md::DeclaredAfter operand) {
  md::add_x_and_y(cell, operand);
}
}  // namespace Kokkos

namespace md {

template <class Real>
struct Charge {
  Real amount;
  KOKKOS_FUNCTION Charge operator+(const Charge& b) const { return {amount + b.amount}; }
};

// Returns the new value, not the old one.
template <class Real>
KOKKOS_FUNCTION Charge<Real> atomic_fetch_add(Charge<Real>* cell, const Charge<Real>& operand) {
  return {Kokkos::atomic_add_fetch(&cell->amount, operand.amount)};
}

// The type has no operator- to say what this must do.
template <class Real>
KOKKOS_FUNCTION void atomic_sub(Charge<Real>* cell, const Charge<Real>& operand) {
  Kokkos::atomic_sub(&cell->amount, operand.amount);
}

}  // namespace md

namespace atomicheck::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// Their sums round, so members that take different orders give a result that no one order does.
template <class V>
std::vector<V> vectors() {
  return {{0.1, 0.2, 0.3}, {-4.7, 0.6, 1e-3}, {7.3, -8.1, 2.9}};
}

constexpr bool has_one_thread = detail::is_serial<Kokkos::DefaultExecutionSpace>;

// Where threads cannot meet, the report must say so, and the test is skipped.
void expect_race(const std::function<TypeReport()>& check, const char* words) {
  for (int tries = 1;; ++tries) {
    const TypeReport report = check();
    if (::testing::Value(report, AllOf(Says("NO VERDICT"), Says("never met on")))) {
      if (!threads_can_meet()) GTEST_SKIP() << report;
      if (tries < 5) continue;
    }
    EXPECT_THAT(report, AllOf(Says(words), Says("\nFAIL: ")));
    return;
  }
}

TEST(OwnOverload, FailsOneThatForgetsAMemberAndFollowsTheHeader) {
  const auto report = check_type(vectors<md::DeclaredAfter>());
  EXPECT_FALSE(report.passed());
  EXPECT_THAT(report, AllOf(Says(has_locks ? "failed: your own atomic_add\n"
                                           : "failed: your own atomic_add,"),
                            Says("The application's atomic_add gives wrong results")));
}

TEST(OwnOverload, PassesAComponentWiseAddAndSaysWhatItWasNotMixedWith) {
  EXPECT_THAT(check_type(vectors<md::DeclaredBefore>()),
              AllOf(PassesIfLocksWork(), Says("checked: your own atomic_add, atomic_fetch_add"),
                    Says("other calls on a cell beside your own atomic_add")));
}

TEST(OwnOverload, ChecksOnlyAdd) {
  const auto report = check_type(vectors<md::DeclaredBefore>(), {.only = {"add"}});
  EXPECT_THAT(report, PassesUnlessBusy());
  EXPECT_THAT(report.checked(), ElementsAre("atomic_add"));
  EXPECT_THAT(report.known_defects(), ElementsAre());
}

TEST(OwnOverload, NeverPassesAComponentWiseAddBesideAnExchange) {
  if (has_one_thread) GTEST_SKIP() << "the space has one thread";
  const TypeOptions both{.only = {"add", "exchange"}};
  expect_race([&] { return check_type(vectors<md::DeclaredBefore>(), both); },
              "hint: a function that updates the members one by one");
}

TEST(OwnOverload, FindsTemplatesInTheNamespaceOfTheType) {
  EXPECT_THAT(check_type<md::Charge<float>>({{1}, {-2.5}}),
              AllOf(Says("failed: your own atomic_fetch_add\n"),
                    Says("your own atomic_sub: without operator- its right result is unknown")));
}

using Force = Kokkos::Array<double, 3>;

struct Sum {
  KOKKOS_FUNCTION Force operator()(const Force& a, const Force& b) const {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
  }
};

struct AddForce {
  enum Fault { none, forgets_z, adds_z_plainly } fault;

  KOKKOS_FUNCTION void operator()(Force* cell, const Force& force) const {
    Kokkos::atomic_add(cell->data(), force[0]);
    Kokkos::atomic_add(&(*cell)[1], force[1]);
    if (fault == none) Kokkos::atomic_add(&(*cell)[2], force[2]);
    if (fault == adds_z_plainly) {
      Kokkos::atomic_store(&(*cell)[2], Kokkos::atomic_load(&(*cell)[2]) + force[2]);
    }
  }
};

TypeReport check_add_force(AddForce::Fault fault) {
  return check_function("md::add_force", AddForce{fault}, Sum(), vectors<Force>());
}

TEST(OwnFunction, PassesARightOneOnATypeWithoutOperators) {
  const TypeReport report = check_add_force(AddForce::none);
  EXPECT_THAT(report, PassesUnlessBusy());
  EXPECT_THAT(report.checked(), ElementsAre("md::add_force"));
  const Folder folder;
  report.save(folder / "r.json");
  EXPECT_THAT(folder.read("r.json"),
              HasSubstr("/contention/own/md::add_force/Kokkos::Array_double__3~"));
}

TEST(OwnFunction, FailsAForgottenMember) {
  EXPECT_THAT(check_add_force(AddForce::forgets_z),
              AllOf(Says("md::add_force(&cell, {0.1, 0.2, 0.3}) with cell = {0.1, 0.2, 0.3}"),
                    Says("left {0.2, 0.4, 0.3}"), Says("\nFAIL: ")));
}

TEST(OwnFunction, NeverPassesAMemberThatIsNotAtomic) {
  if (has_one_thread) GTEST_SKIP() << "the space has one thread";
  expect_race([] { return check_add_force(AddForce::adds_z_plainly); }, "add_force loses updates");
}

// nvcc allows no such lambda in a test's body, which is a private member.
TypeReport check_larger_magnitude(bool returns_old, const std::string& name = "max_abs",
                                  const TypeOptions& options = {}) {
  const auto plain = KOKKOS_LAMBDA(int old, int operand) {
    return Kokkos::max(old, Kokkos::abs(operand));
  };
  const auto atomic = KOKKOS_LAMBDA(int* cell, int operand) {
    return returns_old ? Kokkos::atomic_fetch_max(cell, Kokkos::abs(operand))
                       : Kokkos::atomic_max_fetch(cell, Kokkos::abs(operand));
  };
  return check_function<int>(name, atomic, plain, {1, -2, 30, -400}, options);
}

TEST(OwnFunction, JudgesWhatALambdaReturns) {
  EXPECT_THAT(check_larger_magnitude(true), PassesUnlessBusy());
  EXPECT_THAT(check_larger_magnitude(false),
              AllOf(Says("max_abs(&cell, -2) with cell = 1\n"),
                    Says("returned 2 (bytes 02-00-00-00)"), Not(PassesUnlessBusy())));
}

TEST(OwnFunction, RefusesBadArguments) {
  EXPECT_THROW(check_larger_magnitude(true, ""), std::invalid_argument);
  EXPECT_THROW(check_larger_magnitude(true, "f", {.only = {"max"}}), std::invalid_argument);
}

}  // namespace
}  // namespace atomicheck::testing
