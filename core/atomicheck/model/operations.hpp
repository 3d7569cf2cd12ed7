// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The table of operations. All code asks it for properties; the order decides only how they are
// listed.

#include <cstdint>
#include <string_view>

#include "atomicheck/model/portable.hpp"

namespace atomicheck::detail {

// clang-format off
enum class Op : std::uint8_t {
  add, sub, mul, div, mod, min, max, bit_and, bit_or, bit_xor, nand, lshift, rshift, inc, dec,
  inc_mod, dec_mod, load, store, exchange, compare_exchange, copy, logical_and, logical_or,
  logical_not, complement, equal, not_equal, less, less_equal, greater, greater_equal,
  none,  // ends the list
};
// clang-format on

inline constexpr int op_count = static_cast<int>(Op::none);

enum class Kind : std::uint8_t { integer, real, complex, record, boolean, pointer, user };

// The kinds of type on which an operation means something. Each includes those before it.
enum class Domain : std::uint8_t { integers, reals, complexes, records, everything };

enum class Role : std::uint8_t {
  update,      // computes the new value from the old one, and comes in three forms
  access,      // moves whole values
  expression,  // reads the cell into an expression
};

// The highest layer that has the operation as a function; `view` has only an operator for it.
enum class Layer : std::uint8_t { kokkos, desul, view };

// How race_operands.cpp draws operands under which a cell keeps changing, exactly in any order.
// clang-format off
enum class Operands : std::uint8_t {
  none, any, summand, unit_step, factor, divisor, modulus, falling, rising, cleared_bit, set_bit,
  nand_mask, left_shift, right_shift, wrap_limit,
};
// clang-format on

struct Operation {
  const char* name;    // as in Kokkos's functions and in check ids
  const char* column;  // of the summary table
  const char* symbol;  // of its operator on a View's element; empty if there is none
  Role role;
  Layer layer;
  Domain domain;
  Operands operands;
  Op inverse = Op::none;  // gives the old value from the new one and the operand
};

// With no default, so that the compiler names an operation that lacks its row.
ATOMICHECK_PORTABLE constexpr Operation operation(Op op) {
  // clang-format off
  switch (op) {
    case Op::add:              return {"add",              "add",  "+",  Role::update,     Layer::kokkos, Domain::records,    Operands::summand, Op::sub};
    case Op::sub:              return {"sub",              "sub",  "-",  Role::update,     Layer::kokkos, Domain::records,    Operands::summand, Op::add};
    case Op::mul:              return {"mul",              "mul",  "*",  Role::update,     Layer::kokkos, Domain::complexes,  Operands::factor};
    case Op::div:              return {"div",              "div",  "/",  Role::update,     Layer::kokkos, Domain::complexes,  Operands::divisor};
    case Op::mod:              return {"mod",              "mod",  "%",  Role::update,     Layer::kokkos, Domain::integers,   Operands::modulus};
    case Op::min:              return {"min",              "min",  "",   Role::update,     Layer::kokkos, Domain::reals,      Operands::falling};
    case Op::max:              return {"max",              "max",  "",   Role::update,     Layer::kokkos, Domain::reals,      Operands::rising};
    case Op::bit_and:          return {"and",              "and",  "&",  Role::update,     Layer::kokkos, Domain::integers,   Operands::cleared_bit};
    case Op::bit_or:           return {"or",               "or",   "|",  Role::update,     Layer::kokkos, Domain::integers,   Operands::set_bit};
    case Op::bit_xor:          return {"xor",              "xor",  "^",  Role::update,     Layer::kokkos, Domain::integers,   Operands::any, Op::bit_xor};
    case Op::nand:             return {"nand",             "nand", "",   Role::update,     Layer::kokkos, Domain::integers,   Operands::nand_mask};
    case Op::lshift:           return {"lshift",           "shl",  "<<", Role::update,     Layer::kokkos, Domain::integers,   Operands::left_shift};
    case Op::rshift:           return {"rshift",           "shr",  ">>", Role::update,     Layer::kokkos, Domain::integers,   Operands::right_shift};
    case Op::inc:              return {"inc",              "inc",  "++", Role::update,     Layer::kokkos, Domain::complexes,  Operands::unit_step, Op::dec};
    case Op::dec:              return {"dec",              "dec",  "--", Role::update,     Layer::kokkos, Domain::complexes,  Operands::unit_step, Op::inc};
    case Op::inc_mod:          return {"inc_mod",          "wrap", "",   Role::update,     Layer::desul,  Domain::integers,   Operands::wrap_limit};
    case Op::dec_mod:          return {"dec_mod",          "wrap", "",   Role::update,     Layer::desul,  Domain::integers,   Operands::wrap_limit};
    case Op::load:             return {"load",             "ld",   "",   Role::access,     Layer::kokkos, Domain::everything, Operands::none};
    case Op::store:            return {"store",            "st",   "=",  Role::access,     Layer::kokkos, Domain::everything, Operands::any};
    case Op::exchange:         return {"exchange",         "xchg", "",   Role::access,     Layer::kokkos, Domain::everything, Operands::any};
    case Op::compare_exchange: return {"compare_exchange", "cas",  "",   Role::access,     Layer::kokkos, Domain::everything, Operands::any};
    case Op::copy:             return {"copy",             "st",   "",   Role::access,     Layer::view,   Domain::everything, Operands::any};
    case Op::logical_and:      return {"logical_and",      "read", "&&", Role::expression, Layer::view,   Domain::integers,   Operands::any};
    case Op::logical_or:       return {"logical_or",       "read", "||", Role::expression, Layer::view,   Domain::integers,   Operands::any};
    case Op::logical_not:      return {"logical_not",      "read", "!",  Role::expression, Layer::view,   Domain::integers,   Operands::none};
    case Op::complement:       return {"complement",       "read", "~",  Role::expression, Layer::view,   Domain::integers,   Operands::none};
    case Op::equal:            return {"equal",            "read", "==", Role::expression, Layer::view,   Domain::reals,      Operands::any};
    case Op::not_equal:        return {"not_equal",        "read", "!=", Role::expression, Layer::view,   Domain::reals,      Operands::any};
    case Op::less:             return {"less",             "read", "<",  Role::expression, Layer::view,   Domain::reals,      Operands::any};
    case Op::less_equal:       return {"less_equal",       "read", "<=", Role::expression, Layer::view,   Domain::reals,      Operands::any};
    case Op::greater:          return {"greater",          "read", ">",  Role::expression, Layer::view,   Domain::reals,      Operands::any};
    case Op::greater_equal:    return {"greater_equal",    "read", ">=", Role::expression, Layer::view,   Domain::reals,      Operands::any};
    case Op::none: break;
  }
  // clang-format on
  return {};
}

// A user's type is asked for its operators instead.
ATOMICHECK_PORTABLE constexpr bool applies_to(Op op, Kind kind) {
  const Domain least = kind == Kind::integer   ? Domain::integers
                       : kind == Kind::real    ? Domain::reals
                       : kind == Kind::complex ? Domain::complexes
                       : kind == Kind::record  ? Domain::records
                                               : Domain::everything;
  return operation(op).domain >= least;
}

ATOMICHECK_PORTABLE constexpr bool is_update(Op op) { return operation(op).role == Role::update; }

ATOMICHECK_PORTABLE constexpr bool is_kokkos_update(Op op) {
  return is_update(op) && operation(op).layer == Layer::kokkos;
}

ATOMICHECK_PORTABLE constexpr bool is_additive(Op op) {
  return operation(op).operands == Operands::summand ||
         operation(op).operands == Operands::unit_step;
}

constexpr bool takes_operand(Op op) {
  return operation(op).operands != Operands::none && operation(op).operands != Operands::unit_step;
}

constexpr bool is_shift(Op op) {
  return operation(op).operands == Operands::left_shift ||
         operation(op).operands == Operands::right_shift;
}

// `none` if there is no such operation.
constexpr Op op_named(std::string_view name) {
  int op = 0;
  while (op < op_count && name != operation(static_cast<Op>(op)).name) ++op;
  return static_cast<Op>(op);
}

constexpr bool is_invertible(Op op) { return operation(op).inverse != Op::none; }
ATOMICHECK_PORTABLE constexpr Op inverse(Op op) { return operation(op).inverse; }

}  // namespace atomicheck::detail
