// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/rules/accesses.hpp"

#include "race/memory/arena.hpp"
#include "race/memory/shadow.hpp"
#include "race/rules/cell_check.hpp"
#include "race/rules/findings.hpp"
#include "race/rules/unfinished.hpp"

namespace atomicheck::race {
namespace {

[[gnu::noinline]] void check_bounds(const Access& access, Page& page) {
  std::tie(page.inside_from, page.inside_to) = allocations.clear_of_margins(access.address);
  if (access.address >= page.inside_from && access.address + access.size <= page.inside_to) return;
  const Address outside = page.inside_to == 0 ? access.address : page.inside_to;
  add_finding_here(Rule::bounds, access.site, access.kind, outside, access.size);
}

[[gnu::noinline]] void check_scratch(const Access& access, bool reads_it) {
  const int level = arena.level_of(access.address);
  const std::size_t asked = running.scratch_size[level];
  if (access.address + access.size - arena.scratch_start(level) > asked) {
    if (Observation* const observation = add_finding_here(Rule::scratch_overrun, access.site,
                                                          access.kind, access.address, access.size))
      observation->detail = std::to_string(asked);
    return;
  }
  if (!reads_it) return;
  // A copy of a struct also reads its padding, so one written byte is enough.
  bool is_written = false;
  for_each_page(access.address, access.size, [&](Address address, std::size_t size) {
    const Page* const page = shadow.find(address);
    if (page == nullptr) return;
    for (std::size_t cell = page->cell_at(address); cell <= page->cell_at(address + size - 1);
         ++cell)
      is_written = is_written || page->last_write_to(cell).step() >= clock.actor;
  });
  if (!is_written)
    add_finding_here(Rule::unwritten_scratch, access.site, access.kind, access.address,
                     access.size);
}

bool holds_functor(const Page& page) {
  return page.start < running.functor + running.launch->functor_size &&
         running.functor < page.start + page_size;
}

template <class Check>
[[gnu::always_inline]] inline void check_cells(const Access& access, bool reads_it,
                                               const Check& check) {
  const Pause pause;
  const bool is_write = access.kind == AccessKind::write || access.kind == AccessKind::atomic_write;
  const bool is_scratch = arena.is_scratch(access.address);
  const Step floor = is_scratch ? clock.actor : clock.launch;
  if (is_scratch) check_scratch(access, reads_it);
  if (is_write && overrides.note_write != nullptr) [[unlikely]]
    overrides.note_write(access.address, access.size);
  if (running.is_beside_other_instance)
    unfinished.check_kernel_access(access.address, access.size, access.site, is_write);

  for_each_page(
      access.address,
      access.size, [&](Address address, std::size_t size) __attribute__((always_inline)) {
        CachedPage& entry = shadow.page_for(address, size);
        Page& page = *entry.page;
        if (page.ordinary_in != clock.launch && !is_scratch && !running.is_beside_other_instance &&
            overrides.note_write == nullptr && !holds_functor(page))
          page.ordinary_in = clock.launch;
        if (is_write) {
          page.last_write = clock.now;
          entry.unwritten_key = 0;
          if (access.address < page.inside_from || access.address + access.size > page.inside_to)
            check_bounds(access, page);
        }
        const std::size_t first = page.cell_at(address);
        for (std::size_t cell = first; cell < first + (size >> page.cell_bits); ++cell)
          check(CellCheck(access, page, cell, floor));
        if (access.kind == AccessKind::read && page.last_write < clock.launch && !is_scratch &&
            !running.is_beside_other_instance) {
          entry.unwritten_key = page.start + 16 * page.cell_size();
          entry.reads = page.records[reads];
        }
      });
}

// Only tells a missing fence from a missing atomic, in the advice.
void note_handover(const CellCheck& cell, Link link) {
  if (handover.actor == clock.actor && handover.link >= link) return;
  const Record other = cell.get(atomic_writes);
  if (cell.is_current(other) && actors.relation_to(other.step()) != Relation::ordered)
    handover = {clock.actor, link};
}

}  // namespace

void check_read(Address address, std::size_t size, Address code) {
  if (address - running.private_start < running.private_size)
    return check_local_read(address, size, code);
  const Access access{address, size, site_at(code, size), AccessKind::read};
  check_cells(
      access, true, [](const CellCheck& cell) __attribute__((always_inline)) { cell.read(); });
}

void check_write(Address address, std::size_t size, Address code) {
  if (address - running.private_start < running.private_size)
    return note_local_write(address, size, code);
  finish_last_store();
  ++running.writes;
  if (address - running.functor < running.unwritten_functor_size)
    running.unwritten_functor_size = 0;
  const Access access{address, size, site_at(code, size), AccessKind::write};
  check_cells(
      access, false, [](const CellCheck& cell) __attribute__((always_inline)) { cell.write(); });
}

void check_atomic(const Atomic& atomic) {
  finish_last_store();
  const bool is_blind = atomic.kind == AtomicKind::store;
  const Link link = is_blind || atomic.kind > AtomicKind::fetch ? Link::none
                    : atomic.kind == AtomicKind::fetch          ? Link::counter
                                                                : Link::flag;
  const Access access{atomic.address, atomic.size, atomic.site, access_of(atomic.kind)};
  check_cells(
      access, !is_blind, [&](const CellCheck& cell) __attribute__((always_inline)) {
        if (link != Link::none) note_handover(cell, link);
        cell.atomic(is_blind);
      });
}

bool is_run_by_every_lane() {
  const Position& position = actors.position();
  return actors.shape().several_lanes && position.vector_range == 0 && !position.is_on_one_lane &&
         position.nest != Nest::team_single && position.nest != Nest::team_vector_range;
}

}  // namespace atomicheck::race
