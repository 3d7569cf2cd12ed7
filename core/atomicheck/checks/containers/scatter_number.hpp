// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The values of a ScatterView's model. They are small and dyadic, so every order of updates gives
// the same result in every type.

#include <complex>
#include <cstddef>
#include <string>
#include <vector>

#include "atomicheck/checks/containers/scatter.hpp"

namespace atomicheck::detail::containers {

// An infinity stands for the type's extreme value too: versions of Kokkos differ on which of the
// two is the identity of a floating minimum.
using Number = std::complex<double>;

struct ScalarTraits {
  const char* name;
  const char* spelling;
  std::size_t size;
  bool is_integer;
  bool is_complex;
  void (*store)(std::byte*, Number);
  Number (*load)(const std::byte*);
};

const ScalarTraits& traits_of(Scalar scalar);

Number identity_of(ScatterOperation operation);
Number combine(ScatterOperation operation, Number left, Number right);
std::string shown(Number number);

}  // namespace atomicheck::detail::containers
