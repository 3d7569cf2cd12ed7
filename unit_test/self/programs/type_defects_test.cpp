// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Which known defects are named for a user's type, on builds other than this one too.

#include <gmock/gmock.h>

#include "atomicheck/defects/known_defects.hpp"
#include "atomicheck/engine/space/host_space.hpp"
#include "atomicheck/user/type_advice.hpp"

namespace atomicheck::detail {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;

struct Use {
  std::string space;
  std::string kokkos;
  int size;
  int alignment;
  bool lock_free;
  std::vector<std::string> only;
};

// Each id must be one of the built-in lists.
std::vector<std::string> defects_of(const Use& use) {
  HostSpace space(
      use.space,
      use.space == "openmp" ? Space::Agents::host_threads : Space::Agents::device_threads,
      [] { return 2; });
  PreparedType prepared;
  prepared.target.space = &space;
  prepared.target.type.kind = Kind::user;
  prepared.target.type.size = use.size;
  prepared.target.type.alignment = use.alignment;
  prepared.target.type.operations.fill(true);
  prepared.lock_free = use.lock_free;
  prepared.environment.kokkos_version = use.kokkos;
  prepared.environment.space_without_locks = "sycl";
  const KnownDefects listed = KnownDefects::built_in();
  std::vector<std::string> ids;
  for (const TypeDefect& defect :
       defects_for(prepared, select_calls(prepared, {.only = use.only}))) {
    EXPECT_THAT(listed.all(), Contains(Field(&Defect::id, defect.id)));
    ids.push_back(defect.id);
  }
  return ids;
}

TEST(TypeDefects, OfLocksDependOnTheSpaceAndTheCalls) {
  EXPECT_THAT(defects_of({"openmp", "5.2.2", 72, 8, false, {"add"}}),
              ElementsAre("lock-table-per-library"));
  EXPECT_THAT(defects_of({"cuda", "5.2.2", 72, 8, false, {"compare_exchange"}}),
              ElementsAre("locked-compare-exchange-by-value", "divergent-lanes-deadlock",
                          "lock-table-per-library"));
  EXPECT_THAT(defects_of({"cuda", "5.2.2", 8, 8, true, {"add", "compare_exchange", "load"}}),
              ElementsAre());
}

TEST(TypeDefects, OfASpaceWithoutLocks) {
  EXPECT_THAT(defects_of({"sycl", "4.7.1", 72, 8, false, {"add"}}),
              ElementsAre("sycl-locks-do-nothing"));
  EXPECT_THAT(defects_of({"sycl", "4.7.1", 8, 8, true, {"add"}}), ElementsAre());
}

TEST(TypeDefects, OfAlignment) {
  EXPECT_THAT(defects_of({"openmp", "4.7.1", 8, 4, true, {"add", "exchange"}}),
              ElementsAre("locked-and-lock-free-on-one-cell"));
  EXPECT_THAT(defects_of({"openmp", "4.7.1", 8, 4, true, {"add"}}), ElementsAre());
  for (const char* kokkos : {"4.7.1", "5.2.2"}) {
    EXPECT_THAT(defects_of({"cuda", kokkos, 8, 4, true, {"add"}}),
                ElementsAre("under-aligned-cell-faults"));
  }
  EXPECT_THAT(defects_of({"cuda", "5.0.2", 16, 8, true, {"add"}}),
              ElementsAre("under-aligned-cell-faults", "wide-update-on-stack-hangs"));
  EXPECT_THAT(defects_of({"openmp", "5.0.0", 8, 4, false, {"add", "exchange"}}),
              ElementsAre("lock-table-per-library"));
}

TEST(TypeDefects, OfMinAndLoad) {
  EXPECT_THAT(defects_of({"hip", "5.1.0", 8, 8, true, {"min", "load"}}),
              ElementsAre("losing-max-reads-another-type", "losing-max-reads-plainly",
                          "load-writes-the-cell"));
}

}  // namespace
}  // namespace atomicheck::detail
