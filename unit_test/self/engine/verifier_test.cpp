// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A benchmark's time counts only if its result is right, so each verifier gets planted faults.

#include <gtest/gtest.h>

#include "atomicheck/bench/cost_rows.hpp"
#include "atomicheck/bench/strategies.hpp"
#include "atomicheck/bench/stream_kernel.hpp"

namespace atomicheck::detail::bench {
namespace {

using Execution = DefaultExecution;

enum class Slip { none, drops_a_cell, takes_next_cell, is_off_by_one, goes_past_extreme };

struct SlippingStep {
  Slip slip;

  template <class P>
  KOKKOS_FUNCTION void operator()(const P& p, int key, int component, int value) const {
    if (component != p.components() - 1) return P::Op::direct(&p.cell(key, component), value);
    if (key == 3 && slip == Slip::drops_a_cell) return;
    if (key == 3 && slip == Slip::is_off_by_one) ++value;
    if (key == 3 && slip == Slip::goes_past_extreme) --value;
    P::Op::direct(&p.cell(key == 3 && slip == Slip::takes_next_cell ? 4 : key, component), value);
  }
};

template <class Operation, int components = 1>
void expect_only_the_right_reduction_to_pass() {
  using P = Problem<Execution, Operation, int, (components > 1)>;
  for (const Slip slip : {Slip::none, Slip::drops_a_cell, Slip::takes_next_cell,
                          Slip::is_off_by_one, Slip::goes_past_extreme}) {
    const auto cells = allocate<int, Execution>(std::size_t{32} * components);
    Kokkos::deep_copy(cells, Operation::template identity<int>());
    const P problem = P::make({Keys::uniform, 32, components}, cells, 256);
    for_each_item(problem, SlippingStep{slip});
    EXPECT_EQ(is_solved(problem), slip == Slip::none)
        << Operation::name << ' ' << static_cast<int>(slip);
  }
}

TEST(Verifiers, RefuseAWrongReduction) {
  expect_only_the_right_reduction_to_pass<Count>();
  expect_only_the_right_reduction_to_pass<Sum>();
  expect_only_the_right_reduction_to_pass<Min>();
  expect_only_the_right_reduction_to_pass<Sum, 3>();
  expect_only_the_right_reduction_to_pass<Min, 3>();
}

struct OnlyReads {
  KOKKOS_FUNCTION static int apply(Call /*call*/, int* cell, int /*operand*/, int /*expected*/) {
    return Kokkos::atomic_load(cell);
  }
};

TEST(Verifiers, RefuseACallThatWasNotMade) {
  using Calls = std::integer_sequence<int, fetch_add_call.number()>;
  for (const bool shared : {true, false}) {
    const CostShape shape{fetch_add_call, true, shared};
    for (const auto& [work, is_right] :
         {std::pair(prepare_cost<Execution, KokkosFunctions, int, Calls>(shape, 256), true),
          std::pair(prepare_cost<Execution, OnlyReads, int, Calls>(shape, 256), false)}) {
      work.reset();
      work.launch();
      EXPECT_EQ(work.is_right(), is_right) << shared;
    }
  }
}

TEST(Verifiers, RefuseAStreamThatMissesOrRepeatsAnElement) {
  constexpr int count = 1000;
  const auto buffer = allocate<int, Execution>(count);
  const Work whole = streaming_add<Execution>(buffer.data(), count, 64);
  whole.reset();
  streaming_add<Execution>(buffer.data(), count - 1, 64).launch();
  EXPECT_FALSE(whole.is_right());
  const Work last = streaming_add<Execution>(buffer.data() + count - 1, 1, 64);
  last.launch();
  EXPECT_TRUE(whole.is_right());
  last.launch();
  EXPECT_FALSE(whole.is_right());
}

}  // namespace
}  // namespace atomicheck::detail::bench

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
