// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/rules/atomics.hpp"

#include <string_view>

#include "atomicheck/support/text.hpp"
#include "race/launch/trial.hpp"
#include "race/order/synchronisation.hpp"
#include "race/rules/accesses.hpp"
#include "race/rules/atomic_costs.hpp"
#include "race/rules/common_accesses.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

Atomic current;
// By site, and one more than the kind once it is known.
std::uint8_t kinds[1 << site_bits];

AtomicKind kind_named(std::string_view name) {
  if (detail::contains(name, "load")) return AtomicKind::load;
  if (detail::contains(name, "store")) return AtomicKind::store;
  if (detail::contains(name, "compare")) return AtomicKind::compare_exchange;
  if (detail::contains(name, "exchange")) return AtomicKind::exchange;
  if (detail::contains(name, "fetch")) return AtomicKind::fetch;
  return detail::contains_any(name, {"_min", "_max", "_and", "_or"}) ? AtomicKind::idempotent_update
                                                                     : AtomicKind::accumulate;
}

inline std::uint64_t bits_of(const Atomic& atomic) {
  // A constant size needs no call.
  if (atomic.size == 8) return bits_at(atomic.address, 8);
  if (atomic.size == 4) return bits_at(atomic.address, 4);
  if (atomic.size < 8) return bits_at(atomic.address, atomic.size);
  return std::hash<std::string_view>()({pointer_to<char>(atomic.address), atomic.size});
}

// It takes part in no lock, wait, check or other rule than that of races.
inline bool is_mere_update(SiteId site, Order order, Number number) {
  const auto kind = static_cast<AtomicKind>(kinds[site] - 1);
  const bool is_update = kind == AtomicKind::accumulate || kind == AtomicKind::idempotent_update ||
                         (kind == AtomicKind::fetch && number == Number::floating);
  return is_update && order == relaxed && !synchronisation.is_used() &&
         !synchronisation.has_fenced() && !actors.shape().several_lanes && !actor_has_checks &&
         !trial::is_child && !counts_atomics;
}

[[gnu::noinline]] bool begin_any_atomic(Address code, const volatile void* cell, std::size_t size,
                                        const char* name, Order order, Number number) {
  const SiteId site = site_at(code, size, name);
  if (kinds[site] == 0 || site == no_site) kinds[site] = 1 + static_cast<int>(kind_named(name));
  const auto kind = static_cast<AtomicKind>(kinds[site] - 1);
  current = {reinterpret_cast<Address>(cell), size, site, kind, order};
  if (current.address - running.private_start < running.private_size) {
    current.size = 0;
    return true;
  }

  if (returns_value(kind)) synchronisation.read(current.address, order);
  check_atomic(current);
  current.before = bits_of(current);
  if (counts_atomics) [[unlikely]]
    count_atomic(current, number);
  if (kind == AtomicKind::load) note_check(current);
  return true;
}

[[gnu::noinline]] void end_any_atomic() {
  // A copy, since other threads run before this returns.
  const Atomic atomic = current;
  if (trial::is_child) end_stale_load();
  finish_last_store();
  const bool has_changed = bits_of(atomic) != atomic.before;
  trial::note_magnitudes(pointer_to(atomic.address), atomic.size);
  if (atomic.kind != AtomicKind::load) {
    if (actor_has_checks) note_act(atomic, has_changed);
    if (has_changed || atomic.kind != AtomicKind::compare_exchange)
      synchronisation.write(atomic.address, atomic.order);
  }
  if (has_changed) {
    ++running.writes;
    const bool may_be_repeated =
        atomic.kind == AtomicKind::store || atomic.kind == AtomicKind::idempotent_update;
    if (!may_be_repeated && is_run_by_every_lane()) {
      add_finding_here(Rule::every_lane, atomic.site, AccessKind::atomic_write, atomic.address,
                       atomic.size);
    }
  }
  if (returns_value(atomic.kind)) {
    if (!has_changed) note_poll(atomic.address, atomic.size, atomic.site);
    // What it returned may be the place of this thread's work.
    if (atomic.kind != AtomicKind::load && actors.position().nest == Nest::none) identify_thread();
  }
}

}  // namespace

bool begin_atomic_at(Address code, const volatile void* cell, std::size_t size, const char* name,
                     Order order, Number number) {
  if (mode != Mode::kernel) return false;
  mode = Mode::paused;
  const SiteId site = known_site(code);
  if (site == no_site || !is_mere_update(site, order, number) ||
      !record_atomic_update(reinterpret_cast<Address>(cell), size))
    return begin_any_atomic(code, cell, size, name, order, number);
  current.size = 0;
  return true;
}

bool begin_atomic(const volatile void* cell, std::size_t size, const char* name, Order order,
                  Number number) {
  return begin_atomic_at(ATOMICHECK_CALLER, cell, size, name, order, number);
}

void end_atomic() {
  if (current.size > 0) end_any_atomic();
  mode = Mode::kernel;
}

void memory_fence(Order order) {
  if (mode != Mode::kernel) return;
  const Pause pause;
  finish_last_store();
  synchronisation.fence(order);
}

void release_object(const volatile void* object) {
  if (mode != Mode::kernel) return;
  const Pause pause;
  finish_last_store();
  synchronisation.write(reinterpret_cast<Address>(object), release);
}

void acquire_object(const volatile void* object) {
  if (mode != Mode::kernel) return;
  const Pause pause;
  synchronisation.read(reinterpret_cast<Address>(object), acquire);
}

}  // namespace atomicheck::race
