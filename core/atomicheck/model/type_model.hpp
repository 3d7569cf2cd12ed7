// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "atomicheck/model/call.hpp"
#include "atomicheck/model/value.hpp"

namespace atomicheck::detail {

#ifdef __SIZEOF_INT128__
__extension__ using WidestUnsigned = unsigned __int128;
__extension__ using WidestSigned = __int128;
#else
using WidestUnsigned = std::uint64_t;
using WidestSigned = std::int64_t;
#endif

// What a call leaves in the cell, and what it returns.
template <class T>
struct Effect {
  T stored;
  T returned;
};

template <class T>
ATOMICHECK_PORTABLE Effect<T> effect_of_form(Form form, const T& old, const T& next) {
  return {form == Form::peek ? old : next, form == Form::fetch_op ? old : next};
}

// The scalar that a type is made of: the type itself, half of a complex number, a struct's member.
struct Component {
  int size = 0;
  int digits = 0;  // as in std::numeric_limits
  int max_exponent = 0;
  bool is_real = false;
  bool is_signed = false;
  long double (*read_real)(const void*) = nullptr;
  void (*write_real)(void*, long double) = nullptr;

  int bits() const { return size * 8; }
  // Narrower integers are promoted to int, so their results only wrap on the way back.
  bool can_overflow() const { return !is_real && is_signed && size >= int{sizeof(int)}; }
};

// All that the untemplated code knows of a type.
struct TypeModel {
  std::string name;
  Kind kind = Kind::integer;
  int size = 0;
  int alignment = 0;
  int components = 1;
  Component component;
  ValueBits value_bits;
  std::array<bool, op_count> operations{};
  // As under -ffast-math, which leaves NaN, infinities, -0, subnormals and inexact quotients open.
  bool relaxed_maths = false;
  std::vector<Value> samples;  // of a user's type
  std::string (*print)(const Value&) = nullptr;
  void (*write_next)(Op, const void* cell, const void* operand, const void* expected,
                     void* to) = nullptr;

  Effect<Value> effect(Call call, const Value& cell, const Value& operand,
                       const Value& expected) const;

  std::uint64_t digest(const Value& value, std::uint64_t salt = 0) const {
    return detail::digest(value.bytes(size), size, value_bits, salt);
  }
  bool same(const Value& a, const Value& b) const { return digest(a) == digest(b); }
  bool has(Op op) const { return operations.at(static_cast<std::size_t>(op)); }
  bool is_value_byte(int index) const;
  bool has_padding() const;
  // Every backend updates the others without one.
  bool may_need_lock() const { return (size != 4 && size != 8) || alignment < size; }
  // Whether a compare-exchange heeds a struct's padding is not promised. So either answer may come
  // of one whose padding differs, and no race can judge it.
  bool padding_may_decide(Op op) const {
    return op == Op::compare_exchange && (kind == Kind::record || kind == Kind::user) &&
           has_padding();
  }
  // Hardware updates such a type in one piece only at a multiple of its size.
  bool is_under_aligned() const {
    return alignment < size && (size == 2 || size == 4 || size == 8 || size == 16);
  }

  // Signed components come back sign-extended.
  WidestUnsigned integer(const Value& value, int index = 0) const;
  void set_integer(Value& value, int index, WidestUnsigned number) const;
  long double real(const Value& value, int index = 0) const;
  void set_real(Value& value, int index, long double number) const;

  // What the type's own operator== says, which for signed zeros and NaN is not `same`.
  bool compares_equal(const Value& a, const Value& b) const;

  std::string text(const Value& value) const;
  std::string text_with_bits(const Value& value) const;
};

}  // namespace atomicheck::detail
