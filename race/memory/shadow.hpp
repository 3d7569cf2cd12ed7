// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What has been done to each cell of the application's memory.

#include <algorithm>
#include <array>
#include <cstddef>
#include <unordered_map>
#include <vector>

#include "race/memory/record.hpp"

namespace atomicheck::race {

inline constexpr int page_bits = 12;
inline constexpr Address page_size = Address{1} << page_bits;

// A cell has one record for each kind of access, and one for a write that the last has displaced.
enum Slot : std::uint8_t { reads, writes, atomic_reads, atomic_writes, displaced_writes, slots };

// The records of one page. Its cells are as large as its smallest access, up to 8 bytes, and it has
// records only of the kinds that it has seen. So arrays of numbers cost little.
struct Page {
  std::array<Record*, slots> records{};
  Address start = 0;
  int cell_bits = 3;
  Step last_write = 0;
  // The launch in which it was last found to be neither scratch nor otherwise special.
  Step ordinary_in = 0;
  // Writes in this part are known not to be beside a View.
  Address inside_from = 0;
  Address inside_to = 0;

  std::size_t cells() const { return page_size >> cell_bits; }
  std::size_t cell_size() const { return std::size_t{1} << cell_bits; }
  std::size_t cell_at(Address address) const { return (address - start) >> cell_bits; }
  Address address_of(std::size_t cell) const { return start + (cell << cell_bits); }
  Record get(Slot slot, std::size_t cell) const {
    return records[slot] == nullptr ? Record() : records[slot][cell];
  }
  Record last_write_to(std::size_t cell) const {
    const Record plain = get(writes, cell);
    const Record atomic = get(atomic_writes, cell);
    return plain.step() < atomic.step() ? atomic : plain;
  }
};

// A page that was used lately.
struct alignas(32) CachedPage {
  // Set while a read needs no check but that of `reads`, since nothing has written the page in this
  // launch. It is the page's start plus 16 times the size of a cell, so that one comparison checks
  // the page, the size and the alignment of a read.
  Address unwritten_key = 0;
  Record* reads = nullptr;
  Address number = 0;
  Page* page = nullptr;
};

inline constexpr std::size_t cached_pages = 1 << 14;
inline CachedPage page_cache[cached_pages];

inline CachedPage& cache_entry_of(Address address) {
  return page_cache[(address >> page_bits) % cached_pages];
}

class Shadow {
 public:
  // Makes the page if there is none, and makes its cells small enough for the access.
  CachedPage& page_for(Address address, std::size_t size) {
    CachedPage& entry = cache_entry_of(address);
    if (entry.number != address >> page_bits) load(entry, address);
    if (((address | size) & (entry.page->cell_size() - 1)) != 0)
      split_cells(entry, __builtin_ctzll(address | size));
    return entry;
  }

  Record& at(Page& page, Slot slot, std::size_t cell) {
    if (page.records[slot] == nullptr) page.records[slot] = new_records(page.cell_bits);
    return page.records[slot][cell];
  }

  Page* find(Address address);
  const std::unordered_map<Address, Page>& pages() const { return pages_; }

  // For memory that was freed.
  void forget(Address address, std::size_t size);
  // Only while no record matters any more, since their memory is used again as it is.
  void forget_all();
  void empty_cache();
  void free_spare_records();

 private:
  void load(CachedPage& entry, Address address);
  void split_cells(CachedPage& entry, int cell_bits);
  Record* new_records(int cell_bits);

  std::unordered_map<Address, Page> pages_;
  std::vector<CachedPage*> cached_;
  std::array<std::vector<Record*>, 4> spare_;  // by the bits of a cell
};

inline Shadow& shadow = *new Shadow;

// Calls `visit` with the address and size of each part that lies in one page.
template <class Visitor>
[[gnu::always_inline]] inline void for_each_page(Address address, std::size_t size,
                                                 const Visitor& visit) {
  while (size > 0) {
    const std::size_t bytes = std::min<std::size_t>(size, page_size - address % page_size);
    visit(address, bytes);
    address += bytes;
    size -= bytes;
  }
}

}  // namespace atomicheck::race
