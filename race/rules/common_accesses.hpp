// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Short ways for the accesses that most kernels consist of, which meet nobody else's. Each leaves
// the records as accesses.cpp would, and leaves all else to it.

#include "race/launch/state.hpp"
#include "race/memory/shadow.hpp"
#include "race/order/actors.hpp"
#include "race/rules/accesses.hpp"

namespace atomicheck::race {

// On a page that nothing has written in this launch, a read can only race with a later write, and
// an earlier reader that stays unordered stands for this one. Returns false if there is more to do.
[[gnu::always_inline]] inline bool record_read(Record& record, Address code) {
  const Step step = record.step();
  if (step >= clock.launch)
    return step < clock.actor || step == clock.now ||
           (step >= clock.phase && record.has(Record::several));
  const SiteId site = known_site(code);
  if (site != no_site) record = Record(clock.now, site, 0);
  return site != no_site;
}

// The page, if the access is one whole cell of memory that has no rules of its own.
[[gnu::always_inline]] inline Page* ordinary_page(Address address, std::size_t size) {
  const CachedPage& entry = cache_entry_of(address);
  if (entry.number != address >> page_bits || entry.page->ordinary_in != clock.launch)
    return nullptr;
  return entry.page->cell_size() == size && (address & (size - 1)) == 0 ? entry.page : nullptr;
}

[[gnu::always_inline]] inline bool is_untouched(const Page& page, Slot slot, std::size_t cell) {
  return page.records[slot] == nullptr || page.records[slot][cell].step() < clock.launch;
}

[[gnu::always_inline]] inline bool may_write(const Page& page, Address address, std::size_t size) {
  return page.last_write >= clock.launch && address >= page.inside_from &&
         address + size <= page.inside_to && !has_unjudged_store;
}

template <std::size_t size>
[[gnu::noinline]] void read_plainly(Address address, Address code) {
  const CachedPage& entry = cache_entry_of(address);
  if (entry.unwritten_key >> page_bits == address >> page_bits) {
    const Page& page = *entry.page;
    if (address % size != 0 || page.cell_size() > size) return check_read(address, size, code);
    Record* record = entry.reads + page.cell_at(address);
    for (const Record* const end = record + (size >> page.cell_bits); record != end; ++record) {
      if (!record_read(*record, code)) return check_read(address, size, code);
    }
    return;
  }
  const Page* const page = ordinary_page(address, size);
  const std::size_t cell = address % page_size / size;
  if (page == nullptr || page->last_write < clock.launch || page->records[reads] == nullptr ||
      !is_untouched(*page, writes, cell) || !is_untouched(*page, atomic_writes, cell) ||
      !record_read(page->records[reads][cell], code))
    check_read(address, size, code);
}

// The first write of a cell, which at most this step has read.
template <std::size_t size>
[[gnu::noinline]] void write_plainly(Address address, Address code) {
  Page* const page = ordinary_page(address, size);
  const std::size_t cell = address % page_size / size;
  if (page == nullptr || !may_write(*page, address, size) || page->records[writes] == nullptr ||
      !is_untouched(*page, writes, cell) || !is_untouched(*page, atomic_writes, cell) ||
      !is_untouched(*page, atomic_reads, cell))
    return check_write(address, size, code);
  const Step read = page->get(reads, cell).step();
  const bool is_update = read == clock.now && !actors.shape().several_lanes;
  const SiteId site = known_site(code);
  if ((read >= clock.launch && !is_update) || site == no_site)
    return check_write(address, size, code);
  page->records[writes][cell] = Record(clock.now, site, is_update ? Record::varied : 0);
  page->last_write = clock.now;
  ++running.writes;
}

// An update of a cell that only such updates by earlier actors have touched. Returns false if it is
// not that.
[[gnu::always_inline]] inline bool record_atomic_update(Address address, std::size_t size) {
  Page* const page = ordinary_page(address, size);
  if (page == nullptr || !may_write(*page, address, size) ||
      page->records[atomic_writes] == nullptr)
    return false;
  const std::size_t cell = page->cell_at(address);
  const Record first = page->records[atomic_writes][cell];
  if (first.step() < clock.launch || (first.step() >= clock.actor && first.step() != clock.now) ||
      !first.has(Record::varied) || site_sizes[first.site()] != size ||
      !is_untouched(*page, reads, cell) || !is_untouched(*page, writes, cell) ||
      !is_untouched(*page, atomic_reads, cell))
    return false;
  page->last_write = clock.now;
  return true;
}

}  // namespace atomicheck::race
