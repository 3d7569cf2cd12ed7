// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/type_advice.hpp"

#include <sstream>
#include <utility>

#include "atomicheck/results/missing_locks.hpp"

namespace atomicheck::detail {
namespace {

std::pair<int, int> major_and_minor(const std::string& version) {
  std::pair<int, int> numbers;
  char dot = 0;
  std::istringstream(version) >> numbers.first >> dot >> numbers.second;
  return numbers;
}

}  // namespace

std::vector<std::string> warnings_for(const PreparedType& prepared,
                                      const std::vector<UserCall>& calls) {
  if (kokkos_operations(calls).empty()) return {};
  const TypeModel& type = prepared.target.type;
  const bool is_foreign = prepared.is_of_a_library();
  const std::string name = is_foreign ? prepared.qualified_name : type.name;
  const std::string size = std::to_string(type.size);
  std::vector<std::string> warnings;
  if (type.has_padding()) {
    warnings.push_back(name +
                       " has padding. A compare-exchange compares that too, so a loop around one "
                       "may never end. " +
                       (is_foreign ? "Use members of one size, or a struct of your own in which a "
                                     "further member fills the gap."
                                   : "Fill it with a member."));
  }
  if (type.is_under_aligned()) {
    warnings.push_back(
        name + " has " + size + " bytes but is aligned to " + std::to_string(type.alignment) +
        ". Where Kokkos updates it in one piece, a GPU can fault and a host can lose updates. " +
        (is_foreign ? "Use a struct of your own that is declared" : "Declare it") + " alignas(" +
        size + ").");
  }
  return warnings;
}

std::vector<TypeDefect> defects_for(const PreparedType& prepared,
                                    const std::vector<UserCall>& calls) {
  const std::set<Op> used = kokkos_operations(calls);
  if (used.empty()) return {};
  const TypeModel& type = prepared.target.type;
  const Space& space = *prepared.target.space;
  const std::pair<int, int> kokkos = major_and_minor(prepared.environment.kokkos_version);
  const bool before_5 = kokkos.first < 5;
  const bool on_cuda = space.name() == "cuda";
  const bool is_locked = !prepared.lock_free;
  const bool has_locks = space.name() != prepared.environment.space_without_locks;
  const bool is_loose_word = type.is_under_aligned() && (type.size == 4 || type.size == 8);
  const bool on_hip = space.name() == "hip";
  // Some operations choose by size whether to lock, and others also by alignment.
  const bool is_partly_locked =
      space.is_device()
          ? on_hip && before_5 && kokkos >= std::pair(4, 4) && (is_loose_word || type.size == 1)
          : (before_5 && is_loose_word) ||
                (kokkos < std::pair(5, 1) && type.kind == Kind::integer && type.size < 4) ||
                (prepared.environment.architecture == "i386" && type.size == 8 &&
                 type.alignment == 8 && type.kind != Kind::integer);
  const bool loops_for_extremes = !is_locked && type.kind != Kind::integer &&
                                  (used.contains(Op::min) || used.contains(Op::max));
  const bool is_numbered = type.kind == Kind::integer || type.kind == Kind::boolean ||
                           type.kind == Kind::pointer;  // for these, == compares the bits

  std::vector<TypeDefect> defects;
  const auto add = [&](bool applies, const char* id, const char* advice) {
    if (applies) defects.push_back({id, advice});
  };
  add(is_partly_locked && used.size() > 1, "locked-and-lock-free-on-one-cell",
      "only some operations on this type take a lock, so they lose each other's updates. Use one "
      "operation on each cell.");
  add((on_cuda || on_hip) && !is_locked && type.is_under_aligned(), "under-aligned-cell-faults",
      "a cell that is not at a multiple of the type's size crashes the kernel. Align the type to "
      "its size.");
  add((is_locked || is_partly_locked) && !is_numbered && used.contains(Op::compare_exchange),
      "locked-compare-exchange-by-value",
      "compare-exchange goes by this type's ==, not by its bits. Keep NaN and signed zeros out of "
      "the cell, and let == compare every member.");
  add(is_locked && on_cuda, "divergent-lanes-deadlock",
      "an update of this type never returns if two groups of a warp's lanes are in it at once. "
      "Update the members one by one.");
  add(on_cuda && !is_locked && type.size == 16, "wide-update-on-stack-hangs",
      "an update of a variable on the thread's own stack never returns. Update those plainly.");
  add(is_locked && !has_locks, missing_locks::id, missing_locks::advice);
  add(is_locked && has_locks, "lock-table-per-library",
      "shared libraries with hidden visibility do not share this type's locks. Update each cell "
      "from one library only.");
  add(loops_for_extremes, "losing-max-reads-another-type",
      "min and max can miss a plain store to the cell in the same function. Reset the cell with "
      "Kokkos::atomic_store.");
  add(loops_for_extremes && space.is_device(), "losing-max-reads-plainly",
      "a min or max that changes nothing may see a stale value for ever. Wait with "
      "Kokkos::atomic_load.");
  add(kokkos < std::pair(5, 2) && used.contains(Op::load), "load-writes-the-cell",
      "atomic_load writes the value back. Read constant data plainly.");
  return defects;
}

}  // namespace atomicheck::detail
