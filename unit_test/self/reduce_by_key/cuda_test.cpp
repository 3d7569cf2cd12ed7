// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include "unit_test/self/reduce_by_key/other_file.hpp"
#include "unit_test/self/reduce_by_key/views.hpp"

namespace atomicheck::testing {
namespace {

TEST(ReduceByKeyOnCuda, LeavesAnEarlierErrorToTheApplication) {
  // No other test has these types, so the second call is the first that asks for much scratch
  // memory.
  const auto keys = to_view(std::vector<unsigned>{1, 1, 0});
  for (const int cell_count : {2, 20'000}) {
    const auto cells = to_view(std::vector<long>(cell_count));
    ASSERT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
    reduce_by_key(Execution(), keys, ones, cells);
    EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
    EXPECT_EQ(to_vector(cells)[1], 2);
  }
}

#ifdef KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE
TEST(ReduceByKeyOnCuda, TakesAFunctorFromAnotherFile) {
  for (const int cell_count : {1000, 1'000'000}) {
    Ints keys(6'000'000);
    for (std::size_t item = 0; item < keys.size(); ++item) keys[item] = item * 7 % cell_count;
    const auto cells = to_view(Doubles(cell_count));
    reduce_by_key(Execution(), to_view(keys), OneFromOtherFile{2}, cells);
    EXPECT_TRUE(to_vector(cells) == Doubles(cell_count, 6e6 / cell_count)) << cell_count;
  }
}
#endif

}  // namespace
}  // namespace atomicheck::testing
