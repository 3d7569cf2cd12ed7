// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "race/memory/arena.hpp"
#include "race/memory/shadow.hpp"
#include "race/order/synchronisation.hpp"
#include "race/rules/accesses.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {

struct Access {
  Address address;
  std::size_t size;
  SiteId site;
  AccessKind kind;
};

// The last atomic of the running actor that saw another actor's.
struct Handover {
  Step actor = 0;
  Link link = Link::none;
};
inline Handover handover;

void report_pair(const Access& access, Record other, AccessKind other_kind, Rule rule);

// For a store that is a race only if it changes the cell. Without `other`, a change is only noted.
void judge_store_later(const Access& access, Address cell, std::size_t cell_size, Record other,
                       AccessKind other_kind);

// Holds one access against the records of one cell, and updates them.
class CellCheck {
 public:
  [[gnu::always_inline]] CellCheck(const Access& access, Page& page, std::size_t cell, Step floor)
      : access_(access), page_(page), cell_(cell), floor_(floor) {}

  [[gnu::always_inline]] void read() const {
    const bool follows_write = follows_writes();
    const Record atomic = get(atomic_writes);
    if (is_current(atomic) && conflicts(atomic)) report(atomic, AccessKind::atomic_write);
    merge(reads, follows_write ? Record::after_write : 0);
  }

  [[gnu::always_inline]] void write() const {
    const Record last = get(writes);
    // Nobody else has run since this step's own update.
    if (last.step() == clock.now && last.has(Record::varied) && !is_current(get(displaced_writes)))
      return;
    unsigned flags = 0;
    const bool is_beside_store = is_current(last) && compare_with_stores(last, true, flags);
    check_reads(is_beside_store);
    for (const Slot slot : {atomic_reads, atomic_writes}) {
      const Record atomic = get(slot);
      if (!is_current(atomic) || !conflicts(atomic)) continue;
      if (slot == atomic_writes && !atomic.has(Record::varied)) {
        judge_later(atomic, AccessKind::atomic_write);
      } else {
        report(atomic, slot == atomic_reads ? AccessKind::atomic_read : AccessKind::atomic_write);
      }
    }

    const Record own_read = get(reads);
    if (own_read.step() >= clock.actor && !own_read.has(Record::after_write))
      flags |= Record::varied;
    if (own_read.step() == clock.now && is_run_by_every_lane() && !arena.is_value(access_.address))
      add_finding_here(Rule::every_lane, access_.site, access_.kind, access_.address, access_.size);
    if (is_current(last) && (flags & Record::varied) == 0) judge_later({}, AccessKind::write);
    shadow.at(page_, writes, cell_) = Record(clock.now, access_.site, flags);
  }

  [[gnu::always_inline]] void atomic(bool is_blind) const {
    const bool is_write = access_.kind == AccessKind::atomic_write;
    if (!is_write) {
      follows_writes();
    } else {
      unsigned unused = 0;
      const Record last = get(writes);
      check_reads(is_current(last) && compare_with_stores(last, is_blind, unused) && is_blind);
    }
    for (const Slot slot : {atomic_reads, atomic_writes}) {
      const Record other = get(slot);
      if (!is_current(other) || other.site() == access_.site) continue;
      if (site(other.site()).size != access_.size && (is_write || slot == atomic_writes) &&
          conflicts(other)) {
        report(other, slot == atomic_reads ? AccessKind::atomic_read : AccessKind::atomic_write,
               Rule::atomic_sizes);
      }
    }
    const Slot slot = is_write ? atomic_writes : atomic_reads;
    const Record first = get(slot);
    if (!is_current(first) || first.site() == access_.site ||
        site(first.site()).size == access_.size)
      return merge(slot, is_write && !is_blind ? Record::varied : 0);
    // With two sizes on the cell, any further atomic differs from one, as from a plain access.
    if (!is_write) return merge(reads, 0);
    shadow.at(page_, writes, cell_) = Record(clock.now, access_.site, Record::varied);
  }

  bool is_current(Record record) const { return record.step() >= floor_; }
  Record get(Slot slot) const { return page_.get(slot, cell_); }

  void report(Record other, AccessKind other_kind, Rule rule = Rule::race) const {
    report_pair(access_, other, other_kind, rule);
  }

 private:
  [[gnu::always_inline]] bool conflicts(Record other) const {
    const Relation relation = actors.relation_to(other.step());
    if (relation == Relation::ordered &&
        !(other.has(Record::several) && other.step() >= clock.phase))
      return false;
    return is_unexcused(other, relation);
  }

  [[gnu::noinline]] bool is_unexcused(Record other, Relation relation) const {
    // Each thread has a value of its own, and its lanes have one together.
    if (arena.is_value(access_.address))
      return relation == Relation::other_lane && actors.shape().several_lanes;
    if (!synchronisation.is_used()) return true;
    if (relation == Relation::ordered) return !synchronisation.has_acquired();
    return !synchronisation.orders(other.step(), false) &&
           (findings.has(Rule::race, other.site(), access_.site) ||
            !synchronisation.orders(other.step(), true));
  }

  // For a read. Returns whether it is ordered after a write of this launch.
  [[gnu::always_inline]] bool follows_writes() const {
    const Record last = get(writes);
    if (!is_current(last)) return false;
    if (!conflicts(last) || has_stored_the_same(last)) return true;
    report(last, AccessKind::write);
    return false;
  }

  static bool has_stored_the_same(Record last) {
    return last.has(Record::by_all_threads) && last.step() >= clock.phase &&
           actors.position().thread <= actors.position_at(last.step()).thread;
  }

  // Returns whether an unordered store came before. Adds to the flags of this one's record.
  [[gnu::noinline]] bool compare_with_stores(Record last, bool is_blind, unsigned& flags) const {
    const auto compare = [&](Record other) {
      const bool has_varied = other.has(Record::varied) && other.step() < clock.actor;
      if (!is_blind || has_varied) return report(other, AccessKind::write);
      judge_later(other, AccessKind::write);
    };
    if (last.step() >= clock.actor) flags |= last.flags() & Record::varied;
    const Record displaced = get(displaced_writes);
    if (!conflicts(last)) {
      if (last.step() >= clock.phase) flags |= last.flags() & Record::by_all_threads;
      const bool is_beside = is_current(displaced) && conflicts(displaced);
      if (is_beside) compare(displaced);
      return is_beside;
    }
    compare(last);
    if (access_.kind != AccessKind::write) return true;
    if (!is_current(displaced) || displaced.step() >= clock.actor)
      shadow.at(page_, displaced_writes, cell_) = last;
    if (last.step() >= clock.phase) {
      const int thread = actors.position_at(last.step()).thread;
      if (thread + 1 == actors.position().thread &&
          (thread == 0 || last.has(Record::by_all_threads)))
        flags |= Record::by_all_threads;
    }
    return true;
  }

  // For a write. A read that follows a store of the same value sees that value in any order.
  [[gnu::always_inline]] void check_reads(bool is_beside_store) const {
    const Record other = get(reads);
    if (is_current(other) && !(is_beside_store && other.has(Record::after_write)) &&
        conflicts(other))
      report(other, AccessKind::read);
  }

  void judge_later(Record other, AccessKind other_kind) const {
    judge_store_later(access_, page_.address_of(cell_), page_.cell_size(), other, other_kind);
  }

  // Keeps the record that most later accesses would conflict with.
  [[gnu::always_inline]] void merge(Slot slot, unsigned flags) const {
    Record& record = shadow.at(page_, slot, cell_);
    if (!is_current(record)) {
      record = Record(clock.now, access_.site, flags);
      return;
    }
    if ((flags & Record::varied) != 0) record.set(Record::varied);
    const bool follows_write = (flags & Record::after_write) != 0;
    const bool stands_for_several = record.has(Record::several) && record.step() >= clock.phase;
    if (record.step() != clock.now && !stands_for_several) {
      const Relation relation = actors.relation_to(record.step());
      if (relation == Relation::ordered || arena.is_value(access_.address) ||
          (synchronisation.is_used() && relation == Relation::other_actor &&
           synchronisation.has_released(record.step()))) {
        record = Record(clock.now, access_.site, flags | (record.flags() & Record::varied));
        return;
      }
      if (relation == Relation::other_thread) record.set(Record::several);
    }
    // A read that saw no write races with more than one that did.
    if (!follows_write && slot == reads) record.clear(Record::after_write);
  }

  const Access& access_;
  Page& page_;
  std::size_t cell_;
  Step floor_;  // older records are of other launches, or in scratch of other teams
};

}  // namespace atomicheck::race
