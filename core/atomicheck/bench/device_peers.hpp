// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The same reductions as a CUDA or HIP programmer would write them, and in CUB.

#include "atomicheck/backend/intrinsics.hpp"
#include "atomicheck/backend/peers.hpp"

#include "atomicheck/bench/strategies.hpp"

namespace atomicheck::detail::bench {

// The vendors add 64-bit integers as unsigned, and compare them as long long.
template <class P, class T = typename P::T>
using NativeType =
    std::conditional_t<is_integer<T> && sizeof(T) == 8,
                       std::conditional_t<is_sum<typename P::Op>, unsigned long long, long long>,
                       T>;

template <class P>
inline constexpr Op native_op = is_sum<typename P::Op>                ? Op::add
                                : std::is_same_v<typename P::Op, Min> ? Op::min
                                                                      : Op::max;

template <class P>
struct NativeUpdate {
  P p;

  KOKKOS_FUNCTION void operator()([[maybe_unused]] std::int64_t i) const {
    KOKKOS_IF_ON_DEVICE(
        (using T = NativeType<P>; const T value = T(p.values[i]); native::apply<Flavour::plain>(
             native_op<P>, reinterpret_cast<T*>(p.cells) + p.keys[i], value, value);))
  }
};

struct HandWritten : Strategy {
  static constexpr const char* name = "native";
  template <class P>
  static constexpr bool applies =
      !runs_on_host<typename P::Execution> && !std::is_same_v<typename P::T, Complex> &&
      native::has<Flavour::plain, NativeType<P>>(native_op<P>);

  template <class P>
  static Launch prepare(const P& p) {
    return [p] { peers::launch_by_hand(p.count, NativeUpdate<P>{p}); };
  }
};

// DeviceHistogram for counts, and DeviceReduce for one cell. The latter reads no keys.
struct Cub : Strategy {
  static constexpr const char* name = "cub";
  static constexpr bool is_atomic = false;
  template <class P>
  static constexpr bool applies =
      peers::has_cub && !runs_on_host<typename P::Execution> && std::is_arithmetic_v<typename P::T>;
  template <class P>
  static bool fits(int cells) {
    return P::counts || cells == 1;
  }

  template <class P>
  static std::size_t call(const P& p, void* workspace, std::size_t size) {
    const auto count = static_cast<int>(p.count);
    if constexpr (P::counts) {
      return peers::cub_histogram(workspace, size, p.keys, count, p.cells, p.cell_count);
    } else {
      return peers::cub_reduce<native_op<P>>(workspace, size, p.values, count, p.cells);
    }
  }

  template <class P>
  static Launch prepare(const P& p) {
    return [p, workspace = allocate<char, typename P::Execution>(call(p, nullptr, 0))] {
      call(p, workspace.data(), workspace.size());
    };
  }
};

}  // namespace atomicheck::detail::bench
