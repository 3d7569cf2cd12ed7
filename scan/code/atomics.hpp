// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The atomics of one function, and how each is carried out.

#include <map>
#include <optional>
#include <tuple>

#include "atomicheck/isa/function.hpp"
#include "atomicheck/isa/text.hpp"
#include "atomicheck/results/result.hpp"

namespace atomicheck::detail::scan {

using namespace codegen;

// What a mechanism is made of, where that changes the advice.
enum class Means : std::uint8_t { usual, exclusive_pair, libatomic, openmp, block_memory };

struct Atomic {
  Mechanism mechanism = Mechanism::native;
  std::string operation;  // `add` also stands for a subtraction, and `update` for the unknown
  int bits = 0;           // 0 if the code does not show it
  bool is_real = false;   // also false if the code does not show it
  Scope scope = Scope::system;
  Means means = Means::usual;
  bool is_merged = false;       // a floating add that one lane makes for its wavefront
  bool is_call = false;         // of a function that `adds_to_int`, which has the atomic itself
  bool is_bookkeeping = false;  // a reference count, or Kokkos's own synchronisation

  bool operator<(const Atomic& other) const {
    const auto key = [](const Atomic& one) {
      return std::tie(one.mechanism, one.operation, one.bits, one.is_real, one.scope, one.means,
                      one.is_merged);
    };
    return key(*this) < key(other);
  }
};

// By the place of the instruction.
using Atomics = std::map<int, Atomic>;

Atomics find_atomics(Function& function);

// Those that are or may be atomics, and that find_atomics cannot list.
Positions find_unclassified(Function& function);

// What a call of that function of libgomp or libomp amounts to. Nothing for any other symbol.
std::optional<Atomic> openmp_atomic(std::string_view symbol);

// Sets `is_bookkeeping` where the instructions around an atomic show that.
void mark_bookkeeping(Function& function, Atomics& atomics);

}  // namespace atomicheck::detail::scan
