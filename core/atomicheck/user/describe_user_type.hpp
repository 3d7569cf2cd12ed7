// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What check_type and check_function both need to know of a user's type.

#include <Kokkos_Core.hpp>
#include <cstring>
#include <limits>
#include <sstream>
#include <type_traits>
#include <vector>

#include "atomicheck/backend/describe_backend.hpp"
#include "atomicheck/engine/kernel/make_target.hpp"
#include "atomicheck/user/prepared_type.hpp"

namespace atomicheck::detail {

// Returns whether it holds too, so that a refusal is the only error.
template <class T>
constexpr bool require_checkable() {
  constexpr bool is_copyable = std::is_trivially_copyable_v<T> || Components<T>::kind != Kind::user;
  constexpr bool is_constructible =
      std::is_default_constructible_v<T> && std::is_copy_assignable_v<T>;
  constexpr bool fits = sizeof(T) <= max_value_size;
  static_assert(is_copyable,
                "atomicheck: atomics copy a value's bytes, so the type must be trivially copyable");
  static_assert(is_constructible,
                "atomicheck: Kokkos's atomics need a default constructor and an assignment");
  static_assert(fits, "atomicheck: only types of up to 256 bytes can be checked");
  return is_copyable && is_constructible && fits;
}

// Asked inside a kernel, since the answer can depend on the architecture that it is compiled for.
template <class T>
struct CountLockFree {
  KOKKOS_FUNCTION void operator()(int /*index*/, Tally& tally) const {
#if __has_include(<desul/atomics/Lock_Free_Types_GCC.hpp>)
    KOKKOS_IF_ON_HOST((tally.count = desul::Impl::host_atomic_always_lock_free<T>;))
    KOKKOS_IF_ON_DEVICE((tally.count = desul::Impl::device_atomic_always_lock_free<T>;))
#else
    tally.count = sizeof(T) == 4 || sizeof(T) == 8;
    KOKKOS_IF_ON_HOST((if (is_integer<T>) tally.count = sizeof(T) <= 8;))
#endif
  }
};

template <class T>
void find_padding([[maybe_unused]] TypeModel& type) {
#ifdef ATOMICHECK_HAS_CLEAR_PADDING
  T ones{};
  std::memset(static_cast<void*>(&ones), 0xff, sizeof(T));
  __builtin_clear_padding(&ones);
  std::memcpy(static_cast<void*>(&type.value_bits), static_cast<const void*>(&ones), sizeof(T));
#else
  // A byte is padding if the type's own == sees no change in it.
  if constexpr (has_op<Op::compare_exchange, T> && !std::has_unique_object_representations_v<T>) {
    for (std::size_t byte = 0; byte < sizeof(T); ++byte) {
      bool matters = false;
      for (const Value& value : type.samples) {
        Value changed = value;
        changed.writable(sizeof(T))[byte] ^= std::byte{1};
        matters = matters || !(changed.as<T>() == value.as<T>());
      }
      if (!matters) reinterpret_cast<std::byte*>(&type.value_bits)[byte] = std::byte{0};
    }
  }
#endif
}

template <class T>
concept Printable = requires(std::ostream& out, const T& value) {
  out << value;
};

template <Printable T>
void print_value(std::ostream& out, const T& value) {
  out << value;
}

// Kokkos's own aggregates have no <<, and a user has no good place for one.
template <Printable First, Printable Second>
void print_value(std::ostream& out, const Kokkos::pair<First, Second>& pair) requires(
    !Printable<Kokkos::pair<First, Second>>) {
  out << '{' << pair.first << ", " << pair.second << '}';
}

template <Printable Item, std::size_t size>
void print_value(std::ostream& out, const Kokkos::Array<Item, size>& array) requires(
    !Printable<Kokkos::Array<Item, size>>) {
  for (std::size_t i = 0; i < size; ++i) out << (i == 0 ? "{" : ", ") << array[i];
  out << '}';
}

template <class T>
std::string qualified_name() {
  return qualified_name_in(__PRETTY_FUNCTION__);
}

// Completes a PreparedType whose target has its kernels.
template <class T, class Execution>
void describe_user_type(PreparedType& prepared, const std::vector<T>& samples) {
  TypeModel& type = prepared.target.type;
  prepared.qualified_name = qualified_name<T>();
  type.name = short_name(prepared.qualified_name);
  for (const T& sample : samples) type.samples.push_back(Value::of(sample));
  if (type.kind == Kind::user) {
    find_padding<T>(type);
    if constexpr (requires(std::ostream & out, const T& value) {
                    detail::print_value(out, value);
                  }) {
      type.print = [](const Value& value) {
        std::ostringstream out;
        out.precision(std::numeric_limits<double>::digits10);
        detail::print_value(out, value.as<T>());
        return out.str();
      };
    }
  }
  prepared.lock_free = launch<Execution>("atomicheck::lock_free", 1, CountLockFree<T>{}).count != 0;
  describe_compiler(prepared.environment);
  describe_running_kokkos(prepared.environment);
}

}  // namespace atomicheck::detail
