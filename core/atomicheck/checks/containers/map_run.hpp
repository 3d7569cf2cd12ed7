// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <map>

#include "atomicheck/checks/containers/map.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {

// Makes each call on an UnorderedMap and on a std::map.
class MapRun {
 public:
  enum StepKind : int {
    create,
    insert,
    erase,
    misplace,
    find,
    clear,
    rehash,
    copy,
    deep_copy,
    reset_flag
  };

  MapRun(const Site& site, MapKind kind, MakeDriver<MapDriver> make)
      : site_(site), is_set_(kind == MapKind::colliding_set), map_(make()), calls_(site) {}

  Transcript replay(const Sequence& sequence, Model model);
  // Inserts each key from several threads, then erases some, then rehashes.
  Transcript race(Random& random);
  // Inserts more keys than fit, erases all, and inserts again.
  Transcript race_to_overflow(Random& random, Result& defect);
  // Rehashes into the least capacity, which Kokkos does by parallel inserts.
  Transcript rehash_nearly_full(Random& random, Result& defect);

  // Erases from a set, which must write no values.
  Result erase_from_set();

 private:
  void take(const SequenceStep& step, Model model);
  void start(int capacity_hint);
  long long key_from(int number) const;
  std::vector<MapCall> calls_from(MapCall::Kind kind, const SequenceStep& step) const;
  std::vector<MapCall> run(const std::vector<MapCall>& calls, Launch launch);
  void insert_in_order(const std::vector<MapCall>& calls, bool is_erasing);
  void erase_keys(const std::vector<MapCall>& calls, bool is_erasing, Launch launch);
  void find_keys(const std::vector<MapCall>& calls);
  void rehash_to(int capacity_hint);
  void begin_erase();
  void end_erase();
  // Returns the keys of the inserts that failed.
  std::vector<long long> insert_in_parallel(const std::vector<MapCall>& calls);
  std::vector<MapCall> read_entries();
  void compare(const std::vector<MapCall>& entries, int unreachable = 0);

  struct Entry {
    double value;
    std::uint32_t index;
  };
  static constexpr std::uint32_t unknown_index = ~0U;

  const Site& site_;
  bool is_set_;
  std::unique_ptr<MapDriver> map_;
  Buffer<MapCall> calls_;
  Transcript transcript_;
  std::map<long long, Entry> model_;
  int capacity_hint_ = 0;
  bool failed_insert_ = false;
  bool size_is_stale_ = false;  // only in the model with the defect
};

}  // namespace atomicheck::detail::containers
