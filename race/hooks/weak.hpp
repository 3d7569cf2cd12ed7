// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The checker links neither OpenMP nor MPI. It calls those that the application has loaded.

#include <cstdio>
#include <cstdlib>

#define ATOMICHECK_WEAK extern "C" __attribute__((weak, visibility("default")))
#define ATOMICHECK_REAL(FUNCTION) atomicheck::race::loaded(&(FUNCTION), #FUNCTION)

namespace atomicheck::race {

template <class Function>
Function* loaded(Function* function, const char* name) {
  if (function != nullptr) return function;
  std::fprintf(stderr, "atomicheck: the race checker needs %s from a shared library\n", name);
  std::abort();
}

}  // namespace atomicheck::race
