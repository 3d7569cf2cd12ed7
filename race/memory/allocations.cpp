// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/memory/allocations.hpp"

#include <cstring>
#include <limits>
#include <utility>

namespace atomicheck::race {

void Allocations::add(Allocation allocation) {
  const auto added = std::make_shared<Allocation>(std::move(allocation));
  by_margin_start_[added->start] = added;
  if (!unexamined_.empty() && unexamined_.back().expired()) unexamined_.pop_back();
  unexamined_.push_back(added);
}

void Allocations::find_headers(std::size_t header_size) {
  struct Header {
    const void* record;
    char label[64];
  };
  for (const auto& entry : std::exchange(unexamined_, {})) {
    const std::shared_ptr<Allocation> allocation = entry.lock();
    if (allocation == nullptr) continue;
    const auto& header = *pointer_to<const Header>(allocation->start);
    if (allocation->size + allocation->margin_after == 0 || header.record == nullptr ||
        std::strncmp(header.label, allocation->label.c_str(), sizeof header.label) != 0)
      continue;
    allocation->start += header_size;
    allocation->margin_before = header_size;
  }
}

std::shared_ptr<Allocation> Allocations::around(Address address) const {
  const auto next = by_margin_start_.upper_bound(address);
  if (next == by_margin_start_.begin()) return nullptr;
  const std::shared_ptr<Allocation>& last = std::prev(next)->second;
  return address < last->end() + last->margin_after ? last : nullptr;
}

std::pair<Address, Address> Allocations::clear_of_margins(Address address) const {
  const auto next = by_margin_start_.upper_bound(address);
  Address from = 0;
  if (next != by_margin_start_.begin()) {
    const Allocation& last = *std::prev(next)->second;
    if (last.holds(address)) return {last.start, last.end()};
    from = last.end() + last.margin_after;
    if (address < from) return {};
  }
  return {from, next == by_margin_start_.end() ? std::numeric_limits<Address>::max() : next->first};
}

}  // namespace atomicheck::race
