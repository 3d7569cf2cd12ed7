// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// An exact sum of floating-point numbers: a long fixed-point number (Kulisch, "Computer Arithmetic
// and Validity", 2008) whose digits leave room for all carries, so that each can be added on its
// own (Neal, "Fast Exact Summation Using Small and Large Superaccumulators", 2015).
//
// It has only the digits that the numbers at hand need. All arithmetic is on integers, so neither
// -ffast-math nor a device that flushes subnormals changes it.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include "atomicheck/detail/reduce_by_key/items.hpp"
#include "atomicheck/detail/reduce_by_key/operations.hpp"

namespace atomicheck::detail::keyed {

template <class T>
inline constexpr bool has_exact_sum =
    std::is_same_v<T, double> || std::is_same_v<T, float> || is_half<T>;

// A number is mantissa * 2^position, in units of the smallest subnormal.
template <class T>
struct Ieee {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint16_t>>;
  static constexpr int precision = sizeof(T) == 8                                    ? 53
                                   : sizeof(T) == 4                                  ? 24
                                   : std::is_same_v<T, Kokkos::Experimental::half_t> ? 11
                                                                                     : 8;
  static constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
  static constexpr std::uint64_t leading_one = std::uint64_t{1} << (precision - 1);
  static constexpr std::uint64_t infinity = sign - leading_one;
  static constexpr std::uint64_t nan = infinity + leading_one / 2;

  std::uint64_t magnitude;
  bool is_negative;

  KOKKOS_FORCEINLINE_FUNCTION static Ieee of(const T& value) {
    const auto bits = copy_bits<Bits>(value);
    return {bits & (sign - 1), bits >= sign};
  }
  KOKKOS_FORCEINLINE_FUNCTION T value() const {
    return copy_bits<T>(static_cast<Bits>(magnitude | (is_negative ? sign : 0)));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_finite() const { return magnitude < infinity; }
  KOKKOS_FORCEINLINE_FUNCTION int position() const {
    return Kokkos::max(static_cast<int>(magnitude >> (precision - 1)) - 1, 0);
  }
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t mantissa() const {
    return magnitude - (static_cast<std::uint64_t>(position()) << (precision - 1));
  }

  // The nearest to bits * 2^position, with ties to even. `has_more` says that ones follow the bits.
  KOKKOS_FORCEINLINE_FUNCTION static Ieee nearest(std::uint64_t bits, int position, bool has_more,
                                                  bool is_negative) {
    if (bits == 0) return {0, false};
    const int spare = Kokkos::Experimental::countl_zero_builtin(bits) - 1;
    const int last = Kokkos::max(position + 63 - spare - precision, 0);
    const int dropped = last - position + spare;
    bits = bits << spare | (has_more ? 1 : 0);
    const std::uint64_t below_half = (std::uint64_t{1} << (dropped - 1)) - 1;
    const std::uint64_t rounded = (bits + below_half + (bits >> dropped & 1)) >> dropped;
    const std::uint64_t whole = (static_cast<std::uint64_t>(last) << (precision - 1)) + rounded;
    return {whole < infinity ? whole : infinity, is_negative};
  }
};

// The magnitudes that some numbers have, as their bits.
struct Span {
  std::uint64_t below_least = ~std::uint64_t{0};  // one less, so that zeros wrap round and drop out
  std::uint64_t largest_finite = 0;
  std::uint64_t largest = 0;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void include(const T& value) {
    const auto number = Ieee<T>::of(value);
    include(
        Span{number.magnitude - 1, number.is_finite() ? number.magnitude : 0, number.magnitude});
  }

  KOKKOS_FORCEINLINE_FUNCTION void include(const Span other) {
    below_least = other.below_least < below_least ? +other.below_least : +below_least;
    largest_finite =
        other.largest_finite > largest_finite ? +other.largest_finite : +largest_finite;
    largest = other.largest > largest ? +other.largest : +largest;
  }
};

template <class T>
class FixedPoint {
 public:
  using Digit = std::int64_t;
  using Number = Ieee<T>;
  static constexpr int least_digit_bits = 27;
  static constexpr Index most_terms = (Index{1} << (63 - least_digit_bits)) - 1;
  // A mantissa lies across at most so many digits.
  static constexpr int pieces = sizeof(T) == 8 ? 3 : 2;

  FixedPoint(const Span& span, Index terms)
      : digit_bits_(Kokkos::min(Kokkos::countl_zero(static_cast<std::uint64_t>(terms)) - 1, 52)),
        reciprocal_(static_cast<int>(divide_up(1 << 20, digit_bits_))),
        window_(Kokkos::min(2 * digit_bits_ - Number::precision, digit_bits_ - 1)),
        upper_(Number{span.largest_finite, false}.position() - window_) {
    const Number least{Kokkos::min(span.below_least + 1, span.largest_finite), false};
    digits_ =
        2 + static_cast<int>(divide_up(Kokkos::max(upper_ - least.position(), 0), digit_bits_));
    lowest_ = upper_ - (digits_ - 2) * digit_bits_;
    slots_ = digits_ + (span.largest != span.largest_finite ? 2 : 0);
  }

  // The digits, and then perhaps the counts of both infinities. A NaN counts as both.
  KOKKOS_FUNCTION int slots() const { return slots_; }

  KOKKOS_FORCEINLINE_FUNCTION Deposit<Digit> piece_of(const T& value, int piece) const {
    const auto number = Number::of(value);
    if (!number.is_finite()) {
      const bool counts =
          number.magnitude != Number::infinity || number.is_negative == (piece == 1);
      return {digits_ + piece % 2, counts && piece < 2 ? 1 : 0};
    }
    const int position = Kokkos::max(number.position() - lowest_, 0);
    const int first = position * reciprocal_ >> 20;
    const int shift = position - first * digit_bits_;
    const std::uint64_t bits =
        piece == 0 ? number.mantissa() << shift
                   : number.mantissa() >> Kokkos::min(piece * digit_bits_ - shift, 63);
    const Digit sign = number.is_negative ? -1 : 0;
    // A piece beyond the last digit is 0.
    return {Kokkos::min(first + piece, digits_ - 1),
            ((static_cast<Digit>(bits) & mask()) ^ sign) - sign};
  }

  // Adds all pieces, without atomics. Most numbers are near the largest, and take the short way.
  KOKKOS_FORCEINLINE_FUNCTION void add(const T& value, Digit* slots) const {
    const auto number = Number::of(value);
    const int shift = number.position() - upper_;
    if (__builtin_expect(shift >= 0 && shift <= window_ && number.is_finite(), 1) != 0) {
      const Digit sign = number.is_negative ? -1 : 0;
      const Digit mantissa = (static_cast<Digit>(number.mantissa()) ^ sign) - sign;
      slots[digits_ - 2] +=
          static_cast<Digit>(static_cast<std::uint64_t>(mantissa) << shift) & mask();
      slots[digits_ - 1] += mantissa >> (digit_bits_ - shift);
    } else if (number.magnitude != 0) {
      for (int piece = 0; piece < pieces; ++piece) {
        const auto [slot, amount] = piece_of(value, piece);
        slots[slot] += amount;
      }
    }
  }

  // Replaces `cell` by the nearest number to its sum with `slots`, which are used up. A NaN or a
  // zero keeps its bits, whether the digits are all 0 or only cancel: that differs between
  // backends.
  KOKKOS_FORCEINLINE_FUNCTION void round_into(T& cell, Digit* slots) const {
    Digit any = 0;
    for (int slot = 0; slot < slots_; ++slot) any |= slots[slot];
    const Number old = Number::of(cell);
    if (any == 0 || old.magnitude > Number::infinity) return;
    add(cell, slots);
    if (slots_ > digits_ && (slots[digits_] | slots[digits_ + 1]) != 0) {
      const bool is_nan = slots[digits_] != 0 && slots[digits_ + 1] != 0;
      cell = Number{is_nan ? Number::nan : Number::infinity, slots[digits_] == 0}.value();
    } else if (const Number sum = nearest(slots); (sum.magnitude | old.magnitude) != 0) {
      cell = sum.value();
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Digit mask() const { return (Digit{1} << digit_bits_) - 1; }

  KOKKOS_FORCEINLINE_FUNCTION Number nearest(Digit* digits) const {
    Digit carry = 0;
    for (int i = 0; i < digits_; ++i) {
      carry += digits[i];
      digits[i] = carry & mask();
      carry >>= digit_bits_;
    }
    // A negative number is its complement, plus one in the last place.
    const Digit sign = carry >> 63;
    // The first 62 bits of that, from its highest one.
    auto bits = static_cast<std::uint64_t>(carry ^ sign);
    int position = lowest_ + digits_ * digit_bits_;
    Digit rest = 0;
    for (int i = digits_ - 1; i >= 0; --i) {
      const int taken =
          Kokkos::min(Kokkos::Experimental::countl_zero_builtin(bits | 1) - 2, digit_bits_);
      bits = bits << taken |
             static_cast<std::uint64_t>(((digits[i] ^ sign) & mask()) >> (digit_bits_ - taken));
      rest |= digits[i] & mask() >> taken;
      position -= taken;
    }
    if (rest == 0) bits += sign & 1;
    return Number::nearest(bits, position, rest != 0, sign != 0);
  }

  int digit_bits_;
  int reciprocal_;  // 2^20 / digit_bits_, which saves a division for each number
  int window_;  // a number up to so many positions above `upper_` lies within the last two digits
  int upper_;   // the position of the last digit but one
  int digits_ = 0;
  int lowest_ = 0;  // the position of the first digit
  int slots_ = 0;
};

}  // namespace atomicheck::detail::keyed
