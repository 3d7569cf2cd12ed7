// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <map>

#include "atomicheck/checks/containers/map.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {

// Makes each call on an UnorderedMap and on a std::map.
class MapRun {
 public:
  static constexpr int most_lists = 4;

  MapRun(const Site& site, MapKind kind, MakeDriver<MapDriver> make);

  void start(int capacity_hint, MapStart how = MapStart::plain, int lists = most_lists);
  void insert_in_order(const std::vector<MapCall>& calls);
  // Returns the keys of the inserts that failed.
  std::vector<long long> insert_in_parallel(const std::vector<MapCall>& calls);
  void erase_keys(const std::vector<MapCall>& calls, Launch launch);
  void find_keys(std::vector<MapCall> calls, MapFinder finder = MapFinder::itself);
  void begin_erase();
  void end_erase();
  void clear();
  void rehash(int capacity_hint, std::optional<bool> bounded_insert = std::nullopt);
  void copy(MapCopy how);
  void deep_copy(Model model);
  void reset_failed_insert_flag();

  std::vector<MapCall> read_entries();
  void compare(const std::vector<MapCall>& entries, int unreachable = 0);
  // Only for a set that was filled in order.
  void compare_histograms();
  // Follows a rehash whose inserts have failed for all but these.
  void keep_only(const std::vector<MapCall>& entries);

  MapDriver& driver() { return *map_; }
  bool is_set() const { return is_set_; }
  int size() const { return static_cast<int>(model_.size()); }

  Transcript transcript;

 private:
  struct Entry {
    double value;
    std::uint32_t index;
  };
  static constexpr std::uint32_t unknown_index = ~0U;

  std::vector<MapCall> run(const std::vector<MapCall>& calls, Launch launch,
                           MapFinder finder = MapFinder::itself);
  bool may_give_up(int capacity) const;
  void compare_state(MapFinder finder, int unreachable);
  std::vector<long long>& list_of(long long key);

  bool is_set_;
  std::unique_ptr<MapDriver> map_;
  Buffer<MapCall> calls_;
  std::map<long long, Entry> model_;
  std::vector<std::vector<long long>> lists_;  // of a set: the keys of each hash, as inserted
  int capacity_hint_ = 0;
  bool is_erasing_ = false;
  bool is_bounded_ = true;
  bool failed_insert_ = false;
  bool size_is_stale_ = false;  // only in the model with the defect
};

}  // namespace atomicheck::detail::containers
