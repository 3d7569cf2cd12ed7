// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Two shared libraries, built from one source with hidden visibility, as applications build theirs.

#include <cstdint>

namespace atomicheck::detail {

enum class LibraryType : std::uint8_t { integer, long_double, double4 };

// desul's relaxed fetch_add on a cell of that type, as compiled into each library.
__attribute__((visibility("default"))) void fetch_add_in_a(LibraryType type, void* cell,
                                                           const void* operand, void* old);
__attribute__((visibility("default"))) void fetch_add_in_b(LibraryType type, void* cell,
                                                           const void* operand, void* old);

}  // namespace atomicheck::detail
