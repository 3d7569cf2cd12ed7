// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/rules/unfinished.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "race/launch/launch.hpp"
#include "race/report/settings.hpp"
#include "race/report/view_type.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

bool is_same_space(const Instance& a, const Instance& b) {
  return std::strcmp(a.space, b.space) == 0;
}

bool is_beside(const Instance& a, const Instance& b) { return is_same_space(a, b) && a.id != b.id; }

// In a build for the host, a launch on the device looks like one on the host, which has ended when
// it returns. So this needs evidence, from the launch or from the View.
bool is_asynchronous(bool on_device, const Allocation& allocation, bool is_host_write) {
  // A mirror is other memory on a GPU, which the host may fill while a kernel runs.
  if (allocation.is_mirrored && is_host_write) return false;
  const ViewType& type = view_type_of(allocation.site);
  // Its sync_host() waits on a GPU, and does nothing here.
  if (type.may_be_of_dual_view) return false;
  return on_device || allocation.is_mirrored || type.names_no_space;
}

const Kernel& copy_kernel(const Instance& instance) {
  Kernel& kernel = kernels[{"Kokkos::deep_copy", nullptr}];
  kernel.label = "Kokkos::deep_copy";
  kernel.space = instance.space;
  return kernel;
}

}  // namespace

bool Unfinished::has_work_beside(const Instance& instance) const {
  const auto is_other = [&](const auto& work) { return is_beside(work.instance, instance); };
  // A long run of launches that nothing waits for need not be searched.
  const auto recent = std::span(launches_).last(std::min<std::size_t>(launches_.size(), 256));
  return std::ranges::any_of(recent, is_other) || std::ranges::any_of(ranges_, is_other);
}

void Unfinished::watch(Address address, std::size_t size) {
  for (Address page = address >> page_bits; page <= (address + size) >> page_bits; ++page)
    is_page_watched[page % is_page_watched.size()] = true;
}

void Unfinished::add_launch(const Launch& launch, const Kernel& kernel) {
  if (launch.in_order) return;
  const bool on_device = launch.on_device || settings().has_strict_fences;
  launches_.push_back({launch.instance, &kernel, clock.launch, clock.now, on_device});
  const Reduction& reduction = launch.reduction;
  if (reduction.result == nullptr || !(on_device || reduction.result_on_device)) return;
  const auto start = reinterpret_cast<Address>(reduction.result);
  forget(start, reduction.size);
  ranges_.push_back(
      {launch.instance, &kernel, start, reduction.size, true, kernel.site, "reduction"});
  watch(start, reduction.size);
}

void Unfinished::add_copy(const AsynchronousCopy& copy) {
  if (copy.size == 0) return;
  const SiteId where = site_of(current_stack());
  const auto to = reinterpret_cast<Address>(copy.to);
  const auto from = reinterpret_cast<Address>(copy.from);
  const auto add = [&](Address start, bool is_written) {
    if (has_work_beside(copy.instance))
      check({start, copy.size, is_written, &copy.instance, where, 0, "deep_copy"});
    std::erase_if(ranges_, [&](const Range& range) {
      return range.start == start && range.site == where && range.size <= copy.size;
    });
    ranges_.push_back({copy.instance, &copy_kernel(copy.instance), start, copy.size, is_written,
                       where, "deep_copy"});
    watch(start, copy.size);
  };
  // Of a View and its mirror, which are one here, the host touches the mirror.
  if (to == from) return add(to, copy.towards_host);
  add(to, true);
  add(from, false);
}

void Unfinished::fence(const Instance& instance) {
  const auto has_ended = [&](const auto& work) {
    return is_same_space(work.instance, instance) &&
           (instance.id == nullptr || work.instance.id == instance.id);
  };
  std::erase_if(launches_, has_ended);
  std::erase_if(ranges_, has_ended);
}

void Unfinished::forget(Address address, std::size_t size) {
  std::erase_if(ranges_, [&](const Range& range) { return range.start - address < size; });
}

const Unfinished::Work* Unfinished::work_at(Step step) const {
  const auto work = std::ranges::lower_bound(launches_, step, {}, &Work::last_step);
  return work != launches_.end() && work->first_step <= step ? &*work : nullptr;
}

void Unfinished::check_host_access(Address address, std::size_t size, Address code, bool is_write,
                                   const char* call) {
  const std::unique_lock lock(checker_mutex, std::try_to_lock);
  if (!lock.owns_lock()) return;
  mode = Mode::idle;
  check({address, size, is_write, nullptr, no_site, code, call});
  if (!is_empty()) mode = Mode::host;
}

void Unfinished::check_kernel_access(Address address, std::size_t size, SiteId site,
                                     bool is_write) {
  check({address, size, is_write, &running.launch->instance, site, 0, nullptr});
}

void Unfinished::check(const Touch& touch) {
  for (const Range& range : ranges_) {
    const bool overlaps =
        touch.address < range.start + range.size && range.start < touch.address + touch.size;
    if (overlaps && (touch.is_write || range.is_written) &&
        (touch.instance == nullptr || is_beside(*touch.instance, range.instance))) {
      return report(touch, std::max(touch.address, range.start), *range.kernel, range.site,
                    range.is_written, range.what);
    }
  }
  if (launches_.empty()) return;
  for_each_page(touch.address, touch.size, [&](Address address, std::size_t size) {
    if (const Page* const page = shadow.find(address)) check_records(touch, *page, address, size);
  });
}

void Unfinished::check_records(const Touch& touch, const Page& page, Address address,
                               std::size_t size) {
  for (const Slot slot : {writes, atomic_writes, reads, atomic_reads}) {
    const bool is_written = slot == writes || slot == atomic_writes;
    if (page.records[slot] == nullptr || (!is_written && !touch.is_write)) continue;
    for (std::size_t cell = page.cell_at(address); cell <= page.cell_at(address + size - 1);
         ++cell) {
      const Record record = page.records[slot][cell];
      const Work* const work = work_at(record.step());
      if (work == nullptr) continue;
      if (touch.instance != nullptr) {
        const bool both_are_atomic = slot >= atomic_reads && site(touch.site).atomic != nullptr;
        if (both_are_atomic || !is_beside(*touch.instance, work->instance)) continue;
      }
      const Address at = std::max(address, page.address_of(cell));
      const auto allocation = allocations.around(at);
      if (allocation == nullptr || !allocation->holds(at)) continue;
      if (touch.instance != nullptr ||
          is_asynchronous(work->on_device, *allocation, touch.is_write))
        return report(touch, at, *work->kernel, record.site(), is_written, "kernel");
      if (allocation->holds(address + size - 1)) return;
    }
  }
}

void Unfinished::report(const Touch& touch, Address address, const Kernel& kernel, SiteId site,
                        bool is_written, const char* what) {
  SiteId later = touch.site;
  if (later == no_site) {
    SiteId& known = host_sites_[touch.code];
    later = known = known == no_site ? site_of(current_stack()) : known;
  }
  // One missing fence concerns all lines of the kernel.
  Observation* const observation = findings.add(
      Rule::unfinished_work, kernel.site == no_site ? site : kernel.site, later, address, &kernel);
  if (observation == nullptr) return;
  observation->earlier.site = site;
  observation->earlier.kind = is_written ? AccessKind::write : AccessKind::read;
  observation->earlier.actor = {what, ""};
  observation->later.kind = touch.is_write ? AccessKind::write : AccessKind::read;
  observation->later.actor = {touch.instance == nullptr
                                  ? (touch.what == nullptr ? "the host" : touch.what)
                              : touch.what == nullptr ? "a kernel on another instance"
                                                      : "a deep_copy on another instance",
                              ""};
  observation->cell = cell_at(address, touch.size <= 16 ? touch.size : 0);
}

}  // namespace atomicheck::race
