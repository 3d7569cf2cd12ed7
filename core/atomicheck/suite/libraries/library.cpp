// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/suite/libraries/library.hpp"

#include <desul/atomics.hpp>

namespace atomicheck::detail {
namespace {

struct Double4 {
  double member[4];

  friend Double4 operator+(Double4 a, const Double4& b) {
    for (int i = 0; i < 4; ++i) a.member[i] += b.member[i];
    return a;
  }
};

template <class T>
void fetch_add(void* cell, const void* operand, void* old) {
  *static_cast<T*>(old) =
      ::desul::atomic_fetch_add(static_cast<T*>(cell), *static_cast<const T*>(operand),
                                ::desul::MemoryOrderRelaxed(), ::desul::MemoryScopeDevice());
}

}  // namespace

void ATOMICHECK_LIBRARY_FUNCTION(LibraryType type, void* cell, const void* operand, void* old) {
  switch (type) {
    case LibraryType::integer: return fetch_add<int>(cell, operand, old);
    case LibraryType::long_double: return fetch_add<long double>(cell, operand, old);
    default: return fetch_add<Double4>(cell, operand, old);
  }
}

}  // namespace atomicheck::detail
