// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/map_run.hpp"

#include <algorithm>

namespace atomicheck::detail::containers {
namespace {

constexpr int entries_per_block = 32;

}  // namespace

MapRun::MapRun(const Site& site, MapKind kind, MakeDriver<MapDriver> make)
    : is_set_(kind == MapKind::colliding_set), map_(make()), calls_(site) {}

void MapRun::start(int capacity_hint, MapStart how, int lists) {
  constexpr std::array properties{"", "view_alloc(space, \"map\"), ",
                                  "view_alloc(SequentialHostInit), "};
  transcript = {};
  transcript.call("map = Map(", is_set_ ? "" : properties.at(static_cast<std::size_t>(how)),
                  capacity_hint, ");",
                  is_set_ ? text("  // the hash is unsigned(key) % ", lists) : "");
  map_->create(capacity_hint, how, lists);
  capacity_hint_ = capacity_hint;
  model_.clear();
  lists_.assign(lists, {});
  is_bounded_ = true;
  is_erasing_ = failed_insert_ = size_is_stale_ = false;
}

void MapRun::insert_in_order(const std::vector<MapCall>& calls) {
  const bool adds = calls.front().kind == MapCall::Kind::insert_adding;
  transcript.call("map.insert(", calls.front().key, is_set_ ? "" : text(", ", calls.front().value),
                  adds ? ", AtomicAdd());" : ");", further(calls.size()));
  const int capacity = map_->capacity();
  if (!is_erasing_) size_is_stale_ = false;
  for (const MapCall& call : run(calls, Launch::in_order)) {
    const auto entry = model_.find(call.key);
    const bool existed = !is_erasing_ && entry != model_.end();
    const bool fails =
        is_erasing_ || (!existed && (size() == capacity || (call.failed && may_give_up(capacity))));
    transcript.expect(call.failed, fails, "failed() for key ", call.key);
    transcript.expect(call.existing, existed, "existing() for key ", call.key);
    transcript.expect(call.success, !fails && !existed, "success() for key ", call.key);
    transcript.expect(call.freed_existing, false, "freed_existing() for key ", call.key);
    if (transcript.failed()) return;
    if (is_set_ && !is_erasing_) {
      std::vector<long long>& list = list_of(call.key);
      const auto place = std::find(list.begin(), list.end(), call.key) - list.begin();
      transcript.expect<std::ptrdiff_t>(call.list_position, place, "list_position() for key ",
                                        call.key);
      if (call.success) list.push_back(call.key);
    }
    if (existed) {
      transcript.expect(call.index, entry->second.index, "index() for key ", call.key);
      if (adds) entry->second.value += call.value;
    } else if (!fails) {
      transcript.require(call.index < static_cast<std::uint32_t>(capacity), "index() for key ",
                         call.key, " is ", call.index);
      model_[call.key] = {call.value, call.index};
    }
    failed_insert_ |= fails && !is_erasing_;
  }
}

// A bounded search for room ends after 32 full blocks in a row.
bool MapRun::may_give_up(int capacity) const {
  if (!is_bounded_) return false;
  std::vector<int> used(capacity / entries_per_block);
  for (const auto& [key, entry] : model_) ++used.at(entry.index / entries_per_block);
  int full = 0;
  for (std::size_t block = 0; block < 2 * used.size() && full < 32; ++block)
    full = used[block % used.size()] == entries_per_block ? full + 1 : 0;
  return full == 32;
}

std::vector<long long> MapRun::insert_in_parallel(const std::vector<MapCall>& calls) {
  transcript.call("// ", calls.size(), " inserts in parallel", is_set_ ? "" : ", with AtomicAdd");
  std::vector<long long> failed;
  const std::vector<MapCall> made = run(calls, Launch::in_parallel);
  for (const MapCall& call : made) {
    const bool answers[] = {call.success, call.existing, call.failed};
    transcript.expect(static_cast<int>(std::ranges::count(answers, true)), 1,
                      "success() + existing() + failed() for key ", call.key);
    transcript.require(call.existing || !call.freed_existing, "freed_existing() for key ", call.key,
                       " is true, and existing() is not");
    if (call.failed) failed.push_back(call.key);
    if (!call.success) continue;
    transcript.require(model_.emplace(call.key, Entry{call.value, call.index}).second,
                       "two inserts of key ", call.key, " report success()");
  }
  for (const MapCall& call : made) {
    if (!call.existing) continue;
    Entry& entry = model_.try_emplace(call.key, Entry{0, unknown_index}).first->second;
    transcript.expect(call.index, entry.index, "index() for the existing key ", call.key);
    entry.value += call.value;
  }
  failed_insert_ |= !failed.empty();
  return failed;
}

void MapRun::erase_keys(const std::vector<MapCall>& calls, Launch launch) {
  transcript.call("map.erase(", calls.front().key, ");", further(calls.size()));
  if (is_erasing_) size_is_stale_ = false;
  for (const MapCall& call : run(calls, launch)) {
    const bool erases = is_erasing_ && model_.erase(call.key) == 1;
    transcript.expect(call.success, erases, "erase(", call.key, ')');
    if (erases) std::erase(list_of(call.key), call.key);
  }
}

void MapRun::find_keys(std::vector<MapCall> calls, MapFinder finder) {
  if (finder != MapFinder::itself) {
    transcript.call("// the next results are of a const map that is ",
                    finder == MapFinder::converted_to_const ? "constructed" : "assigned",
                    " from map");
    compare_state(finder, 0);
    for (MapCall& call : calls) call.kind = MapCall::Kind::const_find;
  }
  for (const MapCall& call : run(calls, Launch::in_parallel, finder)) {
    const auto entry = model_.find(call.key);
    const bool exists = entry != model_.end();
    transcript.expect(call.success, exists, "exists(", call.key, ')');
    transcript.expect(call.index, exists ? entry->second.index : ~0U, "find(", call.key, ')');
    if (exists) transcript.expect(call.value, entry->second.value, "the value of key ", call.key);
  }
}

void MapRun::begin_erase() {
  transcript.call("map.begin_erase();");
  transcript.expect(map_->begin_erase(), !is_erasing_, "its result");
  is_erasing_ = true;
  transcript.expect(map_->erasable(), true, "map.erasable()");
}

void MapRun::end_erase() {
  transcript.call("map.end_erase();");
  transcript.expect(map_->end_erase(), is_erasing_, "its result");
  is_erasing_ = false;
}

void MapRun::clear() {
  transcript.call("map.clear();");
  map_->clear();
  model_.clear();
  lists_.assign(lists_.size(), {});
  is_bounded_ = true;
  failed_insert_ = size_is_stale_ = false;
}

void MapRun::rehash(int capacity_hint, std::optional<bool> bounded_insert) {
  transcript.call("map.rehash(", capacity_hint, bounded_insert ? text(", ", *bounded_insert) : "",
                  ");");
  transcript.require(map_->rehash(capacity_hint, bounded_insert), "rehash() returned false");
  if (size_is_stale_) model_.clear();
  capacity_hint_ = std::max(capacity_hint, size());
  for (auto& [key, entry] : model_) entry.index = unknown_index;
  is_bounded_ = bounded_insert.value_or(model_.empty());
  failed_insert_ = size_is_stale_ = false;
}

void MapRun::copy(MapCopy how) {
  if (how == MapCopy::onto_itself) {
    transcript.call("map.create_copy_view(Map(map));");
  } else {
    const bool mirrors = how == MapCopy::through_mirror && !is_set_;
    transcript.call(mirrors ? "{ auto m = create_mirror(map); deep_copy(m, map); " : "{ ",
                    "Map copy; copy.create_copy_view(", mirrors ? "m" : "map",
                    "); map.clear(); map = copy; }");
  }
  map_->copy(how);
}

void MapRun::deep_copy(Model model) {
  transcript.call("{ map.size(); Map copy(", capacity_hint_,
                  "); deep_copy(copy, map); map = copy; }");
  map_->deep_copy_into_new(capacity_hint_);
  is_bounded_ = true;
  size_is_stale_ = model == Model::with_defect;
}

void MapRun::reset_failed_insert_flag() {
  transcript.call("map.reset_failed_insert_flag();");
  map_->reset_failed_insert_flag();
  failed_insert_ = false;
}

std::vector<MapCall> MapRun::read_entries() {
  std::vector<MapCall> calls(map_->capacity(), {MapCall::Kind::read_entry});
  for (std::uint32_t index = 0; index < calls.size(); ++index) calls[index].index = index;
  calls = run(calls, Launch::in_parallel);
  std::erase_if(calls, [](const MapCall& call) { return !call.success; });
  return calls;
}

void MapRun::compare(const std::vector<MapCall>& entries, int unreachable) {
  transcript.expect(static_cast<int>(entries.size()), size(), "the number of valid entries");
  for (const MapCall& found : entries) {
    const auto entry = model_.find(found.key);
    transcript.require(entry != model_.end(), "key_at(", found.index, ") is ", found.key,
                       ", which should not be in the map");
    if (transcript.failed()) return;
    if (entry->second.index == unknown_index) entry->second.index = found.index;
    transcript.expect(found.index, entry->second.index, "the index of key ", found.key);
    transcript.expect(found.value, entry->second.value, "the value of key ", found.key);
  }
  compare_state(MapFinder::itself, unreachable);
}

void MapRun::compare_state(MapFinder finder, int unreachable) {
  const MapState state = map_->state(finder);
  transcript.expect(state.size, size_is_stale_ ? 0 : size() + unreachable, "map.size()");
  transcript.expect(state.failed_insert, failed_insert_, "map.failed_insert()");
  transcript.expect(state.erasable, false, "map.erasable()");
  transcript.expect(state.is_allocated, true, "map.is_allocated()");
  // Kokkos adds a sixth, and rounds up to a multiple of 128.
  transcript.require(
      state.capacity >= std::max(capacity_hint_, 1) && state.capacity <= 2 * capacity_hint_ + 256,
      "map.capacity() is ", state.capacity);
  transcript.require(state.hash_capacity >= state.capacity, "map.hash_capacity() is only ",
                     state.hash_capacity);
}

void MapRun::compare_histograms() {
  constexpr std::size_t bars = 100;
  std::array<std::vector<std::size_t>, 3> wanted;
  wanted.fill(std::vector<std::size_t>(bars));
  for (const std::vector<long long>& list : lists_) {
    if (list.empty()) continue;
    std::size_t lowest = unknown_index;
    std::size_t highest = 0;
    for (const long long key : list) {
      lowest = std::min<std::size_t>(lowest, model_.at(key).index);
      highest = std::max<std::size_t>(highest, model_.at(key).index);
    }
    ++wanted[0][std::min(list.size(), bars - 1)];
    ++wanted[1][std::min(highest - lowest, bars - 1)];
    ++wanted[2][std::min(highest / entries_per_block - lowest / entries_per_block, bars - 1)];
  }
  transcript.call("{ auto h = map.get_histogram(); h.calculate(); h.clear(); h.calculate(); }");
  const std::array<std::string, 3> printed = map_->histograms();
  constexpr std::array names{"length", "distance", "block_distance"};
  for (std::size_t which = 0; which < names.size(); ++which) {
    transcript.require(
        numbers_in(printed[which]) == wanted[which] && printed[which].ends_with('\n'), "h.print_",
        names[which], " prints ", printed[which].substr(0, printed[which].find('\b')));
  }
}

void MapRun::keep_only(const std::vector<MapCall>& entries) {
  std::erase_if(model_, [&](const auto& entry) {
    return std::ranges::count(entries, entry.first, &MapCall::key) == 0;
  });
  failed_insert_ = true;
}

std::vector<MapCall> MapRun::run(const std::vector<MapCall>& calls, Launch launch,
                                 MapFinder finder) {
  map_->call(calls_.upload(calls), static_cast<int>(calls.size()), launch, finder);
  return calls_.download();
}

std::vector<long long>& MapRun::list_of(long long key) {
  return lists_[static_cast<std::uint32_t>(key) % lists_.size()];
}

}  // namespace atomicheck::detail::containers
