// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A case is a small program that is right, or has one fault if `broken` is set. It returns whether
// its results are right. cases.sh says how its report is held to the one stored beside it.

#include <Kokkos_Core.hpp>
#include <functional>
#include <vector>

namespace race_cases {

using namespace Kokkos;

using Ints = View<int*>;
using Table = View<int**, LayoutRight>;
using Reals = View<double*>;
using Teams = TeamPolicy<>;
using Team = Teams::member_type;
using Scratch = View<int*, DefaultExecutionSpace::scratch_memory_space, MemoryUnmanaged>;

inline constexpr int n = 1000;
inline constexpr int league = 16;
inline constexpr int width = 256;  // of a team's row, which is several warps on a GPU
inline constexpr int row_sum = width * (width - 1) / 2;

bool add_case(const char* name, bool (*run)(bool broken));

// 0, 1, 2 and so on.
Ints counting(const char* label, int count);
std::vector<int> values_of(const Ints& view);
bool each_is(const Ints& view, const std::function<int(int)>& expected);
bool each_is(const Table& view, const std::function<int(int, int)>& expected);
bool all_are(const Ints& view, int expected);
bool all_are(const Table& view, int expected);
bool all_are(const Reals& view, double expected);
// Whether it holds what counting() gives, in any order.
bool is_permutation(const Ints& view);

inline Teams teams_with_scratch(int count, int level = 0) {
  return Teams(league, AUTO).set_scratch_size(level, PerTeam(Scratch::shmem_size(count)));
}

}  // namespace race_cases

#define RACE_CASE(NAME)                             \
  bool NAME(bool broken);                           \
  const bool has_##NAME = add_case(#NAME, &(NAME)); \
  bool NAME([[maybe_unused]] const bool broken)
