// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/rules/team_size.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "race/launch/launch.hpp"
#include "race/memory/arena.hpp"
#include "race/memory/shadow.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

using trial::as_floating;
using trial::Comparison;
using trial::Outcome;
using trial::Write;

Outcome try_with(const TeamLaunch& launch, const TeamShape& shape, bool reversed, int stride,
                 const Outcome* like) {
  if (std::optional<Outcome> outcome = trial::start(like)) return *std::move(outcome);
  try {
    run_teams(launch, shape, reversed, stride);
  } catch (...) {
    _exit(1);
  }
  trial::values_size = launch.reduction.size;
  trial::finish();
}

// Cells are judged together with the others of their View.
struct Group {
  double largest = 0;
  double noise = 0;  // between the two orders
  bool is_arbitrary = false;
};

// Nothing if either is no floating number.
std::optional<double> distance(const Write& cell, std::uint64_t other) {
  const auto a = as_floating(cell.bits, cell.size);
  const auto b = as_floating(other, cell.size);
  return a && b ? std::optional(std::abs(*a - *b)) : std::nullopt;
}

// By more than rounding, even of a sum that cancels.
bool differs_clearly(const Outcome& usual, const Write& cell, std::uint64_t other) {
  if (cell.bits == other) return false;
  const auto gap = distance(cell, other);
  if (!gap) return true;
  const double summed = cell.size == 8 ? 1e-9 * usual.largest_double : 1e-3 * usual.largest_float;
  return *gap > std::max(1e-3 * std::abs(*as_floating(cell.bits, cell.size)), summed);
}

class Groups {
 public:
  Group& of(Address address) {
    if (address - start_ >= size_) {
      const auto allocation = allocations.around(address);
      start_ = allocation != nullptr ? allocation->start : address;
      size_ = allocation != nullptr ? allocation->size : 1;
      last_ = &groups_[allocation != nullptr ? start_ : arena.is_value(address) ? 1 : 0];
    }
    return *last_;
  }

 private:
  std::map<Address, Group> groups_;
  Address start_ = 0;
  std::size_t size_ = 0;
  Group* last_ = nullptr;
};

void note_noise(const Outcome& usual, const Outcome& reversed, Groups& groups) {
  trial::any_cell(usual, reversed, [&](const Comparison& both) {
    Group& group = groups.of(both.cell.address);
    const double number = as_floating(both.cell.bits, both.cell.size).value_or(0);
    group.largest = std::max(group.largest, std::abs(number));
    const auto gap = distance(both.cell, both.other);
    group.noise = std::max(group.noise, gap.value_or(0));
    // Such as claimed slots.
    if (both.cell.bits != both.other && !gap) group.is_arbitrary = true;
    return false;
  });
}

std::string value_text(std::uint64_t bits, std::size_t size) {
  // An integer of some millions has the bits of a tiny float.
  const double number = as_floating(bits, size).value_or(0);
  if (std::abs(number) > 1e-30 && std::abs(number) < 1e30) return fmt::format("{:g}", number);
  const int unused = 64 - 8 * static_cast<int>(size);
  return std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
}

// For a reduction, by a thread that a team of one does not have.
Record last_write_to(Address address, std::size_t value_size) {
  if (arena.is_value(address)) address += (value_size + 127) / 128 * 128;
  const Page* const page = shadow.find(address);
  return page == nullptr ? Record() : page->last_write_to(page->cell_at(address));
}

}  // namespace

SizeComparison::SizeComparison(const TeamLaunch& launch, const TeamShape& shape)
    : size_(shape.size) {
  // Launches 1, 4, 16 and so on, since a trial may cost as much as the launch.
  const std::size_t number = running.kernel->launches;
  if (!shape.any_size || shape.size == 1 || launch.league_size == 0 ||
      !std::has_single_bit(number) || std::countr_zero(number) % 2 != 0)
    return;
  shadow.free_spare_records();  // which the outcomes then use
  // Unless the kernel asks for its rank, a team has the same work at any size, and a few will do.
  constexpr int sampled_teams = 32;
  stride_ = (launch.league_size - 1) / sampled_teams + 1;
  Outcome usual = try_with(launch, shape, false, stride_, nullptr);
  if (usual.asked_for_rank && !launch.size_was_seen && std::exchange(stride_, 1) > 1)
    usual = try_with(launch, shape, false, stride_, nullptr);
  // The host's code may have divided the work by the size that it saw.
  if (!usual.has_ended || usual.made_arbitrary_choice ||
      (launch.size_was_seen && usual.asked_for_rank))
    return;
  const Outcome alone = try_with(launch, {1, true, shape.several_lanes}, false, stride_, &usual);
  if (!alone.has_ended) return;

  Groups groups;
  bool differs = false;
  trial::any_cell(usual, alone, [&](const Comparison& both) {
    if (both.is_work_space) groups.of(both.cell.address).is_arbitrary = true;
    differs = differs || differs_clearly(usual, both.cell, both.other);
    return false;
  });
  if (!differs) return;
  const Outcome reversed = try_with(launch, shape, true, stride_, &usual);
  if (!reversed.has_ended) return;
  note_noise(usual, reversed, groups);
  trial::any_cell(usual, alone, [&](const Comparison& both) {
    const Group& group = groups.of(both.cell.address);
    if (group.is_arbitrary || !differs_clearly(usual, both.cell, both.other)) return false;
    const auto gap = distance(both.cell, both.other);
    if (!gap || *gap > std::max(1e3 * group.noise, 1e-6 * group.largest)) difference_ = both;
    return difference_.has_value();
  });
}

void SizeComparison::report() const {
  // A race explains it better.
  if (!difference_ || findings.has_any_in_launch()) return;
  const Write& cell = difference_->cell;
  const Record write = last_write_to(cell.address, running.launch->reduction.size);
  const SiteId where = write.step() >= clock.launch ? write.site() : running.kernel->site;
  Observation* const observation = findings.add(Rule::team_size, no_site, where, cell.address);
  if (observation == nullptr) return;
  observation->later.kind =
      site(where).atomic != nullptr ? AccessKind::atomic_write : AccessKind::write;
  observation->cell = cell_at(cell.address, cell.size);
  observation->detail = fmt::format("it ends as {} with teams of 1, and as {} with teams of {}",
                                    value_text(difference_->other, cell.size),
                                    value_text(cell.bits, cell.size), size_);
  if (stride_ > 1) observation->detail += fmt::format(", if one team in {} runs", stride_);
}

}  // namespace atomicheck::race
