// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Numbers the places in the code that access memory.

#include <array>
#include <vector>

#include "race/memory/record.hpp"

// Where the running function returns to.
#define ATOMICHECK_CALLER reinterpret_cast<atomicheck::race::Address>(__builtin_return_address(0))

namespace atomicheck::race {

// Return addresses, from the innermost.
using Stack = std::vector<Address>;

struct Site {
  Stack stack;
  std::size_t size = 0;          // of its access
  const char* atomic = nullptr;  // the name of its call
};

// The calls that a kernel is in. An access in a function of Kokkos that was not inlined gets its
// line from them.
class Calls {
 public:
  void enter(Address caller) {
    frames_[depth_++ % frames_.size()] = {caller, hash_};
    hash_ = (hash_ << 8) + caller * 0x9e3779b97f4a7c15 / 256;
  }
  void leave() { hash_ = frames_[--depth_ % frames_.size()].outer_hash; }
  void clear() { hash_ = depth_ = 0; }

  // Of the innermost eight, so that a recursion makes few sites.
  std::uint64_t hash() const { return hash_; }
  Stack stack_at(Address code) const;

 private:
  struct Frame {
    Address caller;
    std::uint64_t outer_hash;
  };
  std::uint64_t hash_ = 0;
  std::size_t depth_ = 0;
  std::array<Frame, 256> frames_{};
};

inline Calls* running_calls = nullptr;

inline std::uint64_t site_keys[1 << site_bits];

// The size of each site's atomic, if that is at most 16.
inline std::uint8_t site_sizes[1 << site_bits];

inline SiteId first_place_of(std::uint64_t key) { return (key ^ key >> 36) % std::size(site_keys); }

SiteId find_site(Address code, std::size_t size, const char* atomic);

// For an access by the running kernel. If the site is new or is not at its first place, no_site.
[[gnu::always_inline]] inline SiteId known_site(Address code) {
  const std::uint64_t key = code ^ running_calls->hash();
  const SiteId place = first_place_of(key);
  return site_keys[place] == key ? place : no_site;
}

inline SiteId site_at(Address code, std::size_t size, const char* atomic = nullptr) {
  const SiteId known = known_site(code);
  return known != no_site ? known : find_site(code, size, atomic);
}

// For the host's code, where the calls are not followed. It is slow.
Stack current_stack();
SiteId site_of(const Stack& stack);

const Site& site(SiteId id);

}  // namespace atomicheck::race
