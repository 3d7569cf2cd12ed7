// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The set of bits in which a host's bounded UniqueToken, and a MemoryPool, search for a free one.
// Through a token the search starts at a bit that a clock picks, and a host needs more threads than
// tokens for it to run at all. So it is called directly.

#include <cstdint>
#include <utility>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

// With `is_logarithm`, `bound` is the binary logarithm of the number of bits.
struct TokenSearch {
  std::uint32_t (*words)(bool is_logarithm, std::uint32_t bound);
  std::pair<int, int> (*acquire)(bool is_logarithm, std::uint32_t* words, std::uint32_t bound,
                                 std::uint32_t hint, std::uint32_t header);
  int (*release)(std::uint32_t* words, std::uint32_t bit, std::uint32_t header);
  int header_shift;
};

void add_token_search_checks(Catalog& catalog, const Site& site, const TokenSearch& search);

}  // namespace atomicheck::detail::containers
