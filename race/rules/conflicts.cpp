// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What becomes of two accesses that nothing orders.

#include <link.h>

#include <vector>

#include "race/memory/shadow.hpp"
#include "race/rules/accesses.hpp"
#include "race/rules/cell_check.hpp"

namespace atomicheck::race {
namespace {

struct UnjudgedStore {
  Access access;
  Address cell;
  std::size_t cell_size;
  std::uint64_t value_before;
  Record other;
  AccessKind other_kind;
};
std::vector<UnjudgedStore>& unjudged_stores = *new std::vector<UnjudgedStore>;

// Every thread has its own, so only this run's one thread shares it.
bool is_thread_local(Address address) {
  static constinit thread_local Address last_shared_page = 0;
  if (address >> page_bits == last_shared_page) return false;
  struct Search {
    Address address;
    bool is_near;
  } search{address, false};
  const auto visit = [](dl_phdr_info* module, std::size_t, void* data) {
    Search& own = *static_cast<Search*>(data);
    const auto start = reinterpret_cast<Address>(module->dlpi_tls_data);
    for (int index = 0; start != 0 && index < module->dlpi_phnum; ++index) {
      if (module->dlpi_phdr[index].p_type != PT_TLS) continue;
      const std::size_t size = module->dlpi_phdr[index].p_memsz;
      if (own.address - start < size) return 1;
      own.is_near = own.is_near || own.address + page_size - start < size + 2 * page_size;
    }
    return 0;
  };
  if (dl_iterate_phdr(visit, &search) != 0) return true;
  if (!search.is_near) last_shared_page = address >> page_bits;
  return false;
}

}  // namespace

[[gnu::noinline]] void report_pair(const Access& access, Record other, AccessKind other_kind,
                                   Rule rule) {
  if (is_thread_local(access.address)) return;
  if (other_kind <= AccessKind::write && site(other.site()).atomic != nullptr) {
    other_kind =
        other_kind == AccessKind::read ? AccessKind::atomic_read : AccessKind::atomic_write;
    if (access.kind > AccessKind::write) {
      // The cell's first atomic is the one of another size.
      if (site(other.site()).size == access.size) return;
      rule = Rule::atomic_sizes;
    }
  }
  Observation* const observation = findings.add(rule, other.site(), access.site, access.address);
  if (observation == nullptr) return;
  describe_pair(*observation, other, other_kind, access.site, access.kind);
  observation->cell = cell_at(access.address, access.size);
  if (handover.actor == clock.actor) observation->link = handover.link;
}

void judge_store_later(const Access& access, Address cell, std::size_t cell_size, Record other,
                       AccessKind other_kind) {
  unjudged_stores.push_back({access, cell, cell_size, bits_at(cell, cell_size), other, other_kind});
  has_unjudged_store = true;
}

void judge_last_store() {
  const Pause pause;
  has_unjudged_store = false;
  bool is_equal_store = false;
  for (const UnjudgedStore& store : unjudged_stores) {
    const bool is_own = store.other.step() == 0;
    if (bits_at(store.cell, store.cell_size) == store.value_before) {
      is_equal_store = is_equal_store || !is_own;
    } else if (!is_own) {
      report_pair(store.access, store.other, store.other_kind, Rule::race);
    } else {
      Page& page = *shadow.find(store.cell);
      for (std::size_t cell = page.cell_at(store.cell);
           cell <= page.cell_at(store.cell + store.cell_size - 1); ++cell)
        page.records[writes][cell].set(Record::varied);
    }
  }
  findings.equal_stores += is_equal_store ? 1 : 0;
  unjudged_stores.clear();
}

}  // namespace atomicheck::race
