// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A planted fault is Kokkos with one call on one type replaced by a wrong one.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "atomicheck/engine/kernel/atomic_operations_test.hpp"
#include "atomicheck/engine/kernel/negative_control.hpp"
#include "atomicheck/model/arithmetic.hpp"
#include "atomicheck/subject/desul_extras.hpp"
#include "atomicheck/subject/kokkos_functions.hpp"
#include "unit_test/self/planted/planted_faults.hpp"

namespace atomicheck::detail::planted {

// For what is harmless on a CPU, which SYCL's device may be.
#if defined(KOKKOS_ENABLE_SYCL) && !defined(KOKKOS_ARCH_INTEL_GPU)
inline constexpr Where on_gpu = Where::nowhere;
#else
inline constexpr Where on_gpu = Where::device;
#endif

template <class T>
KOKKOS_FUNCTION T call_right(Call call, T* cell, const T& operand, const T& expected) {
  if constexpr (is_integer<T> && !is_signed<T>) {
    if (operation(call.op).layer == Layer::desul) {
      return call_subject<DesulExtras>({}, call, cell, operand, expected);
    }
  }
  return call_subject<KokkosFunctions>({}, call, cell, operand, expected);
}

// What the body of a fault can use.
template <class Type, Op op, Form form>
struct Fault {
  using T = Type;
  static constexpr Call faulty_call{op, form};

  KOKKOS_FUNCTION static T right(T* cell, T operand, T expected = T()) {
    return call_right(Call{op, form}, cell, operand, expected);
  }

  KOKKOS_FUNCTION static T racy(T* cell, T operand, T expected = T(),
                                NegativeControl control = NegativeControl::racy) {
    return call_negative_control(control, Call{op, form}, cell, operand, expected);
  }

  // An atomic update by any rule. Returns what this form should.
  template <class Rule>
  KOKKOS_FUNCTION static T update(T* cell, const Rule& rule) {
    for (T old = Kokkos::atomic_load(cell);;) {
      const T next = rule(old);
      const T seen = Kokkos::atomic_compare_exchange(cell, old, next);
      if (same_bits(seen, old)) return form == Form::op_fetch ? next : old;
      old = seen;
    }
  }
};

// Numbered as they are written, so that none can be left out of a list.
template <int number>
struct HandWritten;

constexpr int first_counted = __COUNTER__ + 1;

// PLANT(name, type, operation, form, catcher...) { ... } defines a fault, as TEST does a test. The
// last arguments are the members of a Catcher, and the body stands in for the call.
#define PLANT(...) PLANT_NUMBERED(__COUNTER__ - first_counted, __VA_ARGS__)
#define PLANT_NUMBERED(NUMBER, NAME, TYPE, OP, FORM, ...)                  \
  template <>                                                              \
  struct HandWritten<(NUMBER)> : Fault<TYPE, Op::OP, Form::FORM> {         \
    static constexpr const char* name = #NAME;                             \
    static constexpr Catcher catcher{__VA_ARGS__};                         \
    KOKKOS_INLINE_FUNCTION static T apply(T* cell, T operand, T expected); \
  };                                                                       \
  KOKKOS_INLINE_FUNCTION TYPE HandWritten<(NUMBER)>::apply(                \
      [[maybe_unused]] T* cell, [[maybe_unused]] T operand, [[maybe_unused]] T expected)

template <class To, class From>
KOKKOS_FUNCTION To bits_as(const From& from) {
  return object_at<To>(&from);
}

// The aligned word that holds a narrow cell, and the cell's place in it.
struct WordAround {
  KOKKOS_FUNCTION explicit WordAround(void* cell)
      : word(reinterpret_cast<std::uint32_t*>(static_cast<char*>(cell) -
                                              reinterpret_cast<std::uintptr_t>(cell) % 4)),
        shift(8 * static_cast<int>(reinterpret_cast<std::uintptr_t>(cell) % 4)) {}

  std::uint32_t* word;
  int shift;
};

// Outlasts any timeout, yet frees a shared device in the end should nobody stop the worker.
KOKKOS_INLINE_FUNCTION std::uint64_t attempts_of_a_hang() {
  KOKKOS_IF_ON_HOST((return std::uint64_t{1} << 60;))
  KOKKOS_IF_ON_DEVICE((return std::uint64_t{1} << 26;))
}

using Complex = Kokkos::complex<double>;
using Double4 = Record<double, 4>;
using Padded = Record<std::uint16_t, 3, 8>;
using Long32 = Record<std::uint64_t, 32>;
using Warp = DeviceBackend::Warp;
using LongLong = long long;
using Byte = unsigned char;

}  // namespace atomicheck::detail::planted
