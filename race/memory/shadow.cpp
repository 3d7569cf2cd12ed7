// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/memory/shadow.hpp"

namespace atomicheck::race {

Page* Shadow::find(Address address) {
  const CachedPage& entry = cache_entry_of(address);
  if (entry.number == address >> page_bits) return entry.page;
  const auto found = pages_.find(address >> page_bits);
  return found == pages_.end() ? nullptr : &found->second;
}

void Shadow::load(CachedPage& entry, Address address) {
  if (entry.page == nullptr) cached_.push_back(&entry);
  Page& page = pages_[address >> page_bits];
  page.start = address - address % page_size;
  entry = {0, nullptr, address >> page_bits, &page};
}

void Shadow::split_cells(CachedPage& entry, int cell_bits) {
  Page& page = *entry.page;
  for (Record*& records : page.records) {
    if (records == nullptr) continue;
    Record* const finer = new_records(cell_bits);
    for (std::size_t cell = 0; cell < page_size >> cell_bits; ++cell)
      finer[cell] = records[cell >> (page.cell_bits - cell_bits)];
    std::fill_n(records, page.cells(), Record());
    spare_[page.cell_bits].push_back(records);
    records = finer;
  }
  page.cell_bits = cell_bits;
  entry.unwritten_key = 0;
}

Record* Shadow::new_records(int cell_bits) {
  std::vector<Record*>& spare = spare_[cell_bits];
  if (spare.empty()) {
    // Arrays that were needed at another size are given back first, which bounds the total.
    for (std::vector<Record*>& other : spare_) {
      if (other.size() < 64) continue;
      delete[] other.back();
      other.pop_back();
    }
    return new Record[page_size >> cell_bits];
  }
  Record* const records = spare.back();
  spare.pop_back();
  return records;
}

void Shadow::forget(Address address, std::size_t size) {
  if (pages_.empty()) return;
  for_each_page(address, size, [&](Address start, std::size_t part) {
    Page* const page = find(start);
    if (page == nullptr) return;
    page->inside_to = 0;
    for (Record* records : page->records) {
      if (records != nullptr)
        std::fill(records + page->cell_at(start), records + page->cell_at(start + part - 1) + 1,
                  Record());
    }
  });
}

void Shadow::forget_all() {
  empty_cache();
  for (const auto& [number, page] : pages_) {
    for (Record* records : page.records) {
      if (records != nullptr) spare_[page.cell_bits].push_back(records);
    }
  }
  // Erasing does not sweep the buckets, of which a large launch leaves many.
  pages_.erase(pages_.begin(), pages_.end());
}

void Shadow::free_spare_records() {
  for (std::vector<Record*>& spare : spare_) {
    for (const Record* records : spare) delete[] records;
    spare.clear();
  }
}

void Shadow::empty_cache() {
  for (CachedPage* entry : cached_) *entry = {};
  cached_.clear();
}

}  // namespace atomicheck::race
