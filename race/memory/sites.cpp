// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/memory/sites.hpp"

#include <execinfo.h>

#include <algorithm>

namespace atomicheck::race {
namespace {

const Site* sites[std::size(site_keys)];
std::size_t site_count = 0;

template <class Describe>
SiteId find_or_add(std::uint64_t key, const Describe& describe) {
  SiteId place = first_place_of(key);
  while (place == no_site || (site_keys[place] != key && sites[place] != nullptr))
    place = (place + 1) % std::size(site_keys);
  if (sites[place] != nullptr) return place;
  // Races are still found after that, without their lines.
  if (site_count > std::size(site_keys) / 4 * 3) return no_site;
  ++site_count;
  site_keys[place] = key;
  sites[place] = new Site(describe());
  if (sites[place]->atomic != nullptr && sites[place]->size <= 16)
    site_sizes[place] = sites[place]->size;
  return place;
}

}  // namespace

Stack Calls::stack_at(Address code) const {
  Stack stack{code};
  for (std::size_t up = 1; up <= std::min<std::size_t>(depth_, 16); ++up)
    stack.push_back(frames_[(depth_ - up) % frames_.size()].caller);
  return stack;
}

SiteId find_site(Address code, std::size_t size, const char* atomic) {
  const std::uint64_t key = code ^ running_calls->hash();
  return find_or_add(key, [&] { return Site{running_calls->stack_at(code), size, atomic}; });
}

Stack current_stack() {
  std::array<void*, 32> frames{};
  const int count = backtrace(frames.data(), frames.size());
  Stack stack;
  for (int frame = 0; frame < count; ++frame)
    stack.push_back(reinterpret_cast<Address>(frames[frame]));
  return stack;
}

SiteId site_of(const Stack& stack) {
  std::uint64_t key = 1;
  for (const Address code : stack) key = (key ^ code) * 0x9e3779b97f4a7c15;
  return find_or_add(key, [&] { return Site{stack}; });
}

const Site& site(SiteId id) {
  static const Site& unknown = *new Site;
  return sites[id] == nullptr ? unknown : *sites[id];
}

}  // namespace atomicheck::race
