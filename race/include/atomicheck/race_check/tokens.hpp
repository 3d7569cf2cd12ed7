// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A UniqueToken that gives its numbers out in turn. A host backend would give all iterations the
// number of the one thread, which would order them all.

#include <Kokkos_UniqueToken.hpp>
#include <algorithm>
#include <memory>

#include "runtime.hpp"

namespace atomicheck::race {

template <class Space>
class CheckedToken {
 public:
  using execution_space = Space;
  using size_type = int;

  // A prime, so that iterations a round distance apart get different numbers.
  static constexpr int least_count = 67;

  CheckedToken(const Space& space = Space())
      : count_(std::max({least_count, space.concurrency(), automatic_team_size()})) {}
  CheckedToken(int count, const Space& = Space()) : count_(count), owner_("atomicheck::token") {}

  int size() const noexcept { return count_; }
  int acquire() const noexcept { return acquire_token(owner_.data(), count_); }
  void release(int token) const noexcept { release_token(owner_.data(), token); }

 private:
  int count_;
  Kokkos::View<char, Kokkos::HostSpace> owner_;  // null for the numbers that all tokens share
};

}  // namespace atomicheck::race

#define ATOMICHECK_TOKEN_IN(SPACE, SCOPE)              \
  template <>                                          \
  class UniqueToken<SPACE, UniqueTokenScope::SCOPE>    \
      : public atomicheck::race::CheckedToken<SPACE> { \
   public:                                             \
    using CheckedToken::CheckedToken;                  \
  };
#define ATOMICHECK_TOKEN(SPACE) \
  ATOMICHECK_TOKEN_IN(SPACE, Global) ATOMICHECK_TOKEN_IN(SPACE, Instance)

namespace Kokkos::Experimental {
ATOMICHECK_FOR_EACH_SPACE(ATOMICHECK_TOKEN)
}

#undef ATOMICHECK_TOKEN
#undef ATOMICHECK_TOKEN_IN
