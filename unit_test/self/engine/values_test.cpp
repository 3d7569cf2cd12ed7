// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// How the family `values` divides a long run, on a kernel that the test plays itself.

#include <gtest/gtest.h>

#include <cstring>
#include <vector>

#include "atomicheck/checks/calls/families.hpp"
#include "unit_test/self/engine/sample_targets.hpp"

namespace atomicheck::detail {
namespace {

class ValueBatches : public testing::Test {
 protected:
  enum class Store : std::uint8_t { right, nothing, zero };

  // Checks a store to an int, which behaves as `usual` in every launch but the third.
  static Result check(const Effort& effort, Store usual, Store third) {
    launches.clear();
    usual_store = usual;
    third_store = third;
    Target target;
    target.space = sample_targets().front().space;
    target.type = sample_type("int");
    target.run_cases = kernel;
    Random random(1);
    return check_values(target, store_call, effort, random);
  }

  static inline std::vector<int> launches;

 private:
  static std::uint64_t kernel(const CaseTable& table) {
    launches.push_back(table.cases);
    const Store store = launches.size() == 3 ? third_store : usual_store;
    for (int i = 0; i < table.cases && store != Store::nothing; ++i) {
      const int value = store == Store::right ? static_cast<const int*>(table.operands)[i] : 0;
      std::memcpy(&table.slots[i * table.slot_size + table.cell_offset], &value, sizeof value);
    }
    return 1;  // has the host compare each case
  }

  static inline Store usual_store;
  static inline Store third_store;
};

TEST_F(ValueBatches, SoakRunsTenTimesTheCasesInLaunchesNoLargerThanRelease) {
  const Result release = check(release_effort, Store::right, Store::right);
  const std::vector<int> ten_releases(10, launches.at(0));
  const Result soak = check(soak_effort, Store::right, Store::right);
  EXPECT_EQ(soak.outcome, Outcome::pass);
  EXPECT_EQ(launches, ten_releases);
  EXPECT_EQ(soak.evidence.at("cases"), 10 * release.evidence.at("cases"));
}

TEST_F(ValueBatches, OneWrongBatchFails) {
  EXPECT_EQ(check(soak_effort, Store::right, Store::zero).outcome, Outcome::fail);
}

TEST_F(ValueBatches, ANamedSymptomDoesNotHideALaterFault) {
  EXPECT_EQ(check(soak_effort, Store::nothing, Store::nothing).symptom, "stores-nothing");
  EXPECT_EQ(check(soak_effort, Store::nothing, Store::zero).symptom, "wrong-value");
}

}  // namespace
}  // namespace atomicheck::detail
