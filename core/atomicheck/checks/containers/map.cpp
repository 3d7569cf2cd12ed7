// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/map.hpp"

#include <algorithm>
#include <set>

#include "atomicheck/checks/containers/map_run.hpp"

namespace atomicheck::detail::containers {
namespace {

class MapRuns {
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
    reset_flag,
    histogram
  };

  MapRuns(const Site& site, MapKind kind, MakeDriver<MapDriver> make)
      : site_(site), map_(site, kind, make), transcript_(map_.transcript) {}

  Transcript replay(const Sequence& sequence, Model model) {
    for (const SequenceStep& step : sequence) {
      take(step, model);
      compare();
      if (transcript_.failed()) break;
    }
    return transcript_;
  }

  // Inserts each key from several threads, then erases some, then rehashes.
  Transcript race(Random& random) {
    // Each insert may claim an entry for a while, even if its key is there by the end.
    map_.start(2 * site_.race_size());
    std::vector<MapCall> calls(site_.race_size(), {MapCall::Kind::insert_adding});
    // Threads that go through the same keys in step keep meeting, since the one behind is faster.
    const bool in_step = random.one_in(2);
    const int keys = site_.race_size() >> (in_step ? 1 + random.below(4) : random.below(10));
    int place = 0;
    for (MapCall& call : calls) {
      call.key = key_from(in_step ? place++ % keys : random.below(keys));
      call.value = 1 + random.below(9);
    }
    transcript_.require(map_.insert_in_parallel(calls).empty(),
                        "an insert failed in a half-empty map");
    compare();
    calls.clear();
    for (int key = 0; key < keys; key += 2) calls.push_back({MapCall::Kind::erase, key_from(key)});
    erase_in_phase(calls, Launch::in_parallel);
    map_.rehash(site_.race_size() * 2);
    compare();
    return transcript_;
  }

  // Fills maps that are too large for a bounded search to cover, with and without that bound.
  Result fill() {
    constexpr int hint = 1500;
    for (int way = 0; way < 6 && !transcript_.failed(); ++way) {
      map_.start(way == 0 ? hint : 0);
      if (way % 2 == 1) map_.insert_in_order(calls_for(MapCall::Kind::insert, 1, 0, 0));
      if (way != 0) map_.rehash(hint, way % 2 == 1 ? std::nullopt : std::optional(false));
      if (way >= 3) map_.copy(way == 5 ? MapCopy::through_mirror : MapCopy::create_copy_view);
      compare();
      const int count = map_.driver().capacity() + 2;
      map_.insert_in_order(calls_for(MapCall::Kind::insert, count, 0, 0));
      compare();
      map_.find_keys(calls_for(MapCall::Kind::find, count, 0, 0));
    }
    return transcript_.as_result();
  }

  // One list crosses the last bar of each histogram. A device's thread is too slow for the third.
  Result outgrow_histograms() {
    const auto grow = [&](std::initializer_list<int> sizes) {
      map_.start(3300, MapStart::plain, 1);
      for (const int keys : sizes) {
        std::vector<MapCall> calls;
        for (int key = map_.size(); key < keys; ++key)
          calls.push_back({MapCall::Kind::insert, key});
        map_.insert_in_order(calls);
        if (transcript_.failed()) return;
        map_.compare_histograms();
      }
    };
    grow({99, 100, 101});
    // Each erase brings the list's first and last entries closer by one.
    for (int key = 0; key < 32 && !transcript_.failed(); ++key) {
      erase_in_phase({{MapCall::Kind::erase, key}}, Launch::in_order);
      map_.compare_histograms();
    }
    if (site_.on_host && !transcript_.failed()) grow({3200, 3201, 3233});
    return transcript_.as_result();
  }

  // Inserts more keys than fit, erases all, and inserts again. In some rounds they do fit, and then
  // an insert must not give up without setting failed_insert().
  Transcript race_to_overflow(Random& random) {
    map_.start(random.one_in(3) ? 1500 : 400);
    for (int pass = 0; pass < 2 && !transcript_.failed(); ++pass) {
      std::vector<MapCall> calls = calls_for(MapCall::Kind::insert, 1024, random.below(1 << 16), 0);
      const std::vector<long long> failed = map_.insert_in_parallel(calls);
      transcript_.require(map_.size() != 0, "every insert failed");

      // The known defect: an insert that failed leaves an entry which no search reaches.
      std::set<long long> refused(failed.begin(), failed.end());
      std::vector<MapCall> entries = map_.read_entries();
      std::vector<MapCall> left;
      std::erase_if(entries, [&](const MapCall& entry) {
        if (refused.erase(entry.key) == 0) return false;
        left.push_back({MapCall::Kind::find, entry.key});
        return true;
      });
      map_.find_keys(left);
      map_.compare(entries, static_cast<int>(left.size()));
      if (!left.empty()) {
        transcript_.note_defect("failed-insert-leaves-entry", "insert(", left.front().key,
                                ") failed, yet size() and valid_at() count it");
        break;
      }
      for (MapCall& call : calls) call.kind = MapCall::Kind::erase;
      erase_in_phase(calls, Launch::in_parallel);
    }
    return transcript_;
  }

  // Rehashes into the least capacity, which Kokkos does by parallel inserts.
  Transcript rehash_nearly_full(Random& random) {
    constexpr int keys = 109;  // the most for which Kokkos chooses a capacity of 128
    map_.start(400);
    map_.insert_in_order(calls_for(MapCall::Kind::insert, keys, random.below(256), 0));
    map_.rehash(0);

    // The known defect: some inserts of the rehash fail, and it returns true all the same.
    const std::vector<MapCall> entries = map_.read_entries();
    if (!transcript_.failed() && std::ssize(entries) < map_.size() &&
        map_.driver().state(MapFinder::itself).failed_insert) {
      transcript_.note_defect("rehash-drops-failed-inserts", "rehash() returned true, and kept ",
                              entries.size(), " of ", keys, " keys");
      map_.keep_only(entries);
    }
    map_.compare(entries);
    return transcript_;
  }

  // Erases from a set, which must write no values.
  Result erase_from_set() {
    constexpr int keys = 10;
    replay({{create}, {insert, {keys - 1}}, {erase, {keys - 1}}}, Model::right);
    if (transcript_.failed()) return transcript_.as_result();
    const int written = map_.driver().overwritten_guards();
    transcript_.require(written == 0, written,
                        " values were written past the end of an empty View");
    return written == keys ? transcript_.as_failure("writes-erased-values")
                           : transcript_.as_result();
  }

 private:
  void take(const SequenceStep& step, Model model) {
    using Kind = MapCall::Kind;
    const auto [first, second, third, fourth] = step.arguments;
    const auto calls = [&](Kind kind) {
      return calls_for(kind, 1 + step.arguments[0] % 128, step.arguments[1] % 256,
                       step.arguments[2]);
    };
    switch (step.kind) {
      case create:
        map_.start(first % 256, static_cast<MapStart>(second % 3), MapRun::most_lists >> third % 2);
        break;
      case insert:
        map_.insert_in_order(
            calls(!map_.is_set() && fourth % 2 == 1 ? Kind::insert_adding : Kind::insert));
        break;
      case erase: erase_in_phase(calls(Kind::erase), Launch::in_order); break;
      case misplace:
        map_.erase_keys(calls(Kind::erase), Launch::in_order);
        map_.end_erase();
        map_.begin_erase();
        map_.begin_erase();
        map_.insert_in_order(calls(Kind::insert));
        map_.end_erase();
        break;
      case find: map_.find_keys(calls(Kind::find), static_cast<MapFinder>(fourth % 3)); break;
      case clear: map_.clear(); break;
      case rehash:
        // A rehash inserts in parallel, and such inserts may fail in a map that is nearly full.
        map_.rehash(first % 256 + (map_.size() > 32 ? 3 * map_.size() : 0),
                    second % 3 == 0 ? std::nullopt : std::optional(second % 3 == 1));
        break;
      case copy: map_.copy(static_cast<MapCopy>(first % 3)); break;
      case deep_copy: map_.deep_copy(model); break;
      case histogram: map_.compare_histograms(); break;
      default: map_.reset_failed_insert_flag();
    }
  }

  void erase_in_phase(const std::vector<MapCall>& calls, Launch launch) {
    map_.begin_erase();
    map_.erase_keys(calls, launch);
    map_.end_erase();
  }

  void compare() { map_.compare(map_.read_entries()); }

  // Keys have both signs, and some of a set's differ only above bit 32.
  long long key_from(int number) const {
    const long long key = number % 3 == 2 ? -number : number;
    return map_.is_set() ? key / 2 + (number % 2) * (1LL << 40) : key;
  }

  std::vector<MapCall> calls_for(MapCall::Kind kind, int count, int number, int value) const {
    std::vector<MapCall> calls(count, {kind});
    for (MapCall& call : calls) {
      call.key = key_from(number++);
      call.value = map_.is_set() ? 0 : 1 + (value + number) % 9;
    }
    return calls;
  }

  const Site& site_;
  MapRun map_;
  Transcript& transcript_;
};

}  // namespace

void add_map_checks(Catalog& catalog, const Site& site, MapKind kind, MakeDriver<MapDriver> make) {
  using Run = MapRuns;
  const bool is_set = kind == MapKind::colliding_set;
  const ContainerChecks checks(catalog, site, is_set ? "unordered_set" : "unordered_map",
                               map_topic(), is_set ? "long_long" : "double");
  SequencePlan plan{
      {Run::create},
      {Run::insert, Run::insert, Run::insert, Run::insert, Run::insert, Run::erase, Run::erase,
       Run::misplace, Run::find, Run::find, Run::clear, Run::copy, Run::copy, Run::reset_flag}};
  // A rehash may lose keys that collide, which has a check of its own.
  plan.kinds.insert(plan.kinds.end(), 2, is_set ? Run::histogram : Run::rehash);
  checks.add_sequences<Run>("sequence", plan, kind, make);
  if (is_set) {
    checks.add_race("overflow", &Run::race_to_overflow, kind, make);
    checks.add_race("rehash", &Run::rehash_nearly_full, kind, make);
    checks.add_case("histogram", &Run::outgrow_histograms, kind, make);
    checks.add_case("erase", &Run::erase_from_set, kind, make);
    return;
  }
  checks.add_race("race", &Run::race, kind, make);
  checks.add_case("full", &Run::fill, kind, make);
  plan.kinds.insert(plan.kinds.end(), 2, Run::deep_copy);
  plan.symptom = "stale-size";
  plan.example = {{Run::create}, {Run::insert}, {Run::deep_copy}};
  checks.add_sequences<Run>("deep_copy", plan, kind, make);
}

}  // namespace atomicheck::detail::containers
