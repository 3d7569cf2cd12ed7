// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/diagnosis/causes.hpp"
#include "atomicheck/reader/older_files.hpp"

#include <gmock/gmock.h>

#include "atomicheck/diagnosis/defect_notes.hpp"
#include "atomicheck/results/names.hpp"

namespace atomicheck::detail {
namespace {

Entry failed(const std::string& id, const std::string& symptom, const std::string& rivals = {}) {
  Entry entry{spec_from_id("openmp/" + id), "", true, failure(symptom, "")};
  if (!rivals.empty()) entry.result.facts["rivals"] = rivals;
  return entry;
}

Entry passed(const std::string& id) {
  return {spec_from_id("openmp/" + id), "", true, Result(Outcome::pass)};
}

std::string summaries(const std::vector<Entry>& entries) {
  std::string text;
  for (const Cause& cause : find_causes(entries)) {
    text += cause.summary + ' ' + cause.holds + " (" + std::to_string(cause.checks.size()) + ")\n";
  }
  return text;
}

// Files of version 0.1.0 name no rivals, and blame the innocent.
TEST(Causes, OneFaultIsOneCauseAcrossFormsTypesAndSubjects) {
  EXPECT_EQ(
      summaries({failed("contention/kokkos/add/int", "race-between-operations"),
                 failed("contention/kokkos/mul/char", "race"),
                 failed("contention/kokkos/fetch_mul/int", "race"),
                 failed("contention/view/mul_assign/long", "race"),
                 failed("memory/kokkos/mul_fetch/int/scratch0", "race"),
                 failed("patterns/kokkos/scatter_view_product/int/atomic", "race"),
                 passed("contention/kokkos/mul/float"), passed("contention/kokkos/mul/half")}),
      "Kokkos::atomic_mul, atomic_fetch_mul and atomic_mul_fetch lose updates on integers of 8 "
      "to 64 bits, on openmp. Floating types hold. (6)\n");
}

TEST(Causes, UnrelatedFaultsStayApartAndSharedCodeDoesNot) {
  std::vector<Entry> entries{failed("contention/kokkos/mul/int", "race"),
                             failed("contention/kokkos/xor/int", "race")};
  EXPECT_EQ(find_causes(entries).size(), 2U);
  entries.push_back(failed("contention/kokkos/div/int", "race"));
  EXPECT_EQ(find_causes(entries).size(), 1U);
  entries.push_back(failed("values/kokkos/add/double", "wrong-value"));
  entries.push_back(failed("containers/kokkos/bitset/unsigned/race", "race"));
  EXPECT_EQ(find_causes(entries).size(), 3U);
}

Entry failed_accessor(const std::string& name, const std::string& type, const std::string& made) {
  Entry entry{{"openmp", "containers", "kokkos", name, type, "device/sequence",
               Topic::accessor(name, {Op::add, Op::max})},
              "",
              false,
              failure("wrong-value", "")};
  if (!made.empty()) entry.result.facts["operations"] = made;
  return entry;
}

TEST(Causes, AContainerJoinsTheCallInWhichItFailed) {
  std::vector<Entry> entries{
      failed("values/kokkos/max/unsigned", "wrong-value"), passed("values/kokkos/add/unsigned"),
      passed("values/kokkos/add/double"), failed_accessor("atomic_ref", "unsigned", "max"),
      failed_accessor("mdspan_accessor", "unsigned", "")};
  EXPECT_EQ(find_causes(entries).size(), 1U);
  entries.push_back(failed_accessor("offset_view", "unsigned", "add"));
  EXPECT_EQ(find_causes(entries).size(), 2U);
  entries.push_back(failed_accessor("dyn_rank_view", "double", ""));
  EXPECT_EQ(find_causes(entries).size(), 3U);
}

TEST(Causes, GoByWhatACheckDeclaresAndNotByItsId) {
  Entry entry = failed("contention/kokkos/fetch_increment_twice/int", "race");
  entry.spec.topic = Topic::of({Op::add, Form::fetch_op});
  const std::vector<Cause> causes =
      find_causes({entry, failed("contention/kokkos/add/int", "race")});
  ASSERT_EQ(causes.size(), 1U);
  EXPECT_EQ(causes[0].operations, Names{"add"});
}

TEST(Causes, OperationsThatFailOnlyTogetherAreOne) {
  const std::string mixed = "race-between-operations";
  EXPECT_EQ(summaries({failed("contention/kokkos/add/int", mixed, "div,mul"),
                       failed("contention/kokkos/mul/int", mixed, "div"),
                       failed("contention/kokkos/div/int", mixed, "mul")}),
            "Kokkos::atomic_div and atomic_mul are not atomic together on int, on openmp. No "
            "operation fails alone. (3)\n");
}

TEST(Causes, AnExchangeAgainstWhichAllFailIsAtFault) {
  std::vector<Entry> entries;
  for (const std::string call : {"load", "store", "add"}) {
    entries.push_back(
        failed("contention/kokkos/" + call + "/int", "race-between-operations", "exchange"));
  }
  EXPECT_EQ(summaries(entries),
            "Kokkos::atomic_exchange is not atomic beside other operations on int, on openmp. No "
            "operation fails alone. (3)\n");
}

TEST(Causes, NameTheLowestLayer) {
  std::vector<Entry> entries{failed("contention/view/add_assign/int", "race"),
                             passed("contention/kokkos/add/int")};
  EXPECT_EQ(summaries(entries),
            "An atomic View's add_assign loses updates on int, on openmp. Kokkos's functions hold. "
            "(1)\n");
  entries.push_back(failed("ordering/desul/fetch_add/int/relaxed/device", "race"));
  EXPECT_EQ(find_causes(entries).at(0).layer, "desul");
}

TEST(Causes, AKnownDefectSaysWhatItTouches) {
  Entry entry = failed("contention/kokkos/fetch_add/complex_double/divergent", "hang");
  entry.result.outcome = Outcome::known_defect;
  entry.result.defect = "d";
  EXPECT_TRUE(find_causes({entry}).empty());
  EXPECT_EQ(defect_notes({{"d", "", "", "", "all lock-based types"}}, {entry}).at(0).reach(),
            "hangs from fetch_add on all lock-based types, on openmp");
}

TEST(Causes, TakeTheNamesThatPeopleType) {
  EXPECT_EQ(id_name("Kokkos::atomic_fetch_add"), "fetch_add");
  EXPECT_EQ(id_name("std::int64_t"), "long");
  EXPECT_EQ(id_name("Kokkos::complex<double>"), "complex_double");
  EXPECT_EQ(id_name("atomicCAS"), "compare_exchange");
}

}  // namespace
}  // namespace atomicheck::detail
