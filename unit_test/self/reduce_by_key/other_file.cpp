// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/self/reduce_by_key/other_file.hpp"

#include "atomicheck/detail/reduce_by_key/teams.hpp"

namespace atomicheck::testing {

KOKKOS_FUNCTION double OneFromOtherFile::operator()(std::int64_t item) const {
  constexpr int count = 60;
  double live[count];
  ATOMICHECK_UNROLL
  for (int i = 0; i < count; ++i) live[i] = static_cast<double>(item + i);
  for (int round = 0; round < rounds; ++round) {
    ATOMICHECK_UNROLL
    for (int i = 0; i < count; ++i) live[i] += live[(i + 1) % count];
  }
  return live[0] > 0 ? 1 : 0;
}

}  // namespace atomicheck::testing
