// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The allocations of Kokkos, which give cells their names and their bounds.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "race/memory/sites.hpp"

namespace atomicheck::race {

struct Allocation {
  std::string label;
  Address start = 0;  // of the data
  std::size_t size = 0;
  // No other object is this near.
  std::size_t margin_before = 0;
  std::size_t margin_after = 0;
  SiteId site = no_site;
  // It was copied onto itself, as a View and its mirror are on a host.
  bool is_mirrored = false;

  Address end() const { return start + size; }
  bool holds(Address address) const { return address - start < size; }
};

class Allocations {
 public:
  void add(Allocation allocation);
  void remove(Address block) { by_margin_start_.erase(block); }
  // Kokkos announces a block before it writes the header, which only a View's block has.
  void find_headers(std::size_t header_size);

  // With its margins. Null if there is none.
  std::shared_ptr<Allocation> around(Address address) const;

  // The addresses around this one that are in no margin. Empty if it is in one.
  std::pair<Address, Address> clear_of_margins(Address address) const;

 private:
  std::map<Address, std::shared_ptr<Allocation>> by_margin_start_;
  std::vector<std::weak_ptr<Allocation>> unexamined_;
};

inline Allocations& allocations = *new Allocations;

// The last block that this thread got from the form of `new` that Kokkos uses, and the room that
// the checker added at its end.
inline constinit thread_local Address padded_block = 0;
inline constexpr std::size_t block_padding = 4096;

}  // namespace atomicheck::race
