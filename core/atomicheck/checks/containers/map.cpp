// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/map.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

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

  Transcript replay(const Sequence& sequence, Model model) {
    transcript_ = {};
    for (const SequenceStep& step : sequence) {
      if (transcript_.failed()) break;
      take(step, model);
      compare(read_entries());
    }
    return transcript_;
  }

  // Inserts each key from several threads, then erases some, then rehashes.
  Transcript race(Random& random) {
    transcript_ = {};
    // Each insert may claim an entry for a while, even if its key is there by the end.
    start(2 * site_.race_size());
    std::vector<MapCall> calls(site_.race_size(), {MapCall::Kind::insert_adding});
    const int keys = site_.race_size() >> random.below(10);
    for (MapCall& call : calls) {
      call.key = key_from(random.below(keys));
      call.value = 1 + random.below(9);
    }
    transcript_.require(insert_in_parallel(calls).empty(), "an insert failed in a half-empty map");
    compare(read_entries());
    calls.clear();
    for (int key = 0; key < keys; key += 2) calls.push_back({MapCall::Kind::erase, key_from(key)});
    begin_erase();
    erase_keys(calls, true, Launch::in_parallel);
    end_erase();
    rehash_to(site_.race_size() * 2);
    compare(read_entries());
    return transcript_;
  }

  // Inserts more keys than fit, erases all, and inserts again.
  Transcript race_to_overflow(Random& random) {
    transcript_ = {};
    start(400);
    for (int pass = 0; pass < 2 && !transcript_.failed(); ++pass) {
      std::vector<MapCall> calls(1024, {MapCall::Kind::insert});
      int key = random.below(1 << 16);
      for (MapCall& call : calls) call.key = key_from(key++);
      const std::vector<long long> failed = insert_in_parallel(calls);
      transcript_.require(!model_.empty(), "every insert failed");

      // The known defect: an insert that failed leaves an entry which no search reaches.
      std::set<long long> refused(failed.begin(), failed.end());
      std::vector<MapCall> entries = read_entries();
      std::vector<MapCall> left;
      std::erase_if(entries, [&](const MapCall& entry) {
        if (refused.erase(entry.key) == 0) return false;
        left.push_back({MapCall::Kind::find, entry.key});
        return true;
      });
      find_keys(left);
      compare(entries, static_cast<int>(left.size()));
      if (!left.empty()) {
        transcript_.note_defect("failed-insert-leaves-entry", "insert(", left.front().key,
                                ") failed, yet size() and valid_at() count it");
        break;
      }
      for (MapCall& call : calls) call.kind = MapCall::Kind::erase;
      begin_erase();
      erase_keys(calls, true, Launch::in_parallel);
      end_erase();
    }
    return transcript_;
  }

  // Rehashes into the least capacity, which Kokkos does by parallel inserts.
  Transcript rehash_nearly_full(Random& random) {
    constexpr int keys = 109;  // the most for which Kokkos chooses a capacity of 128
    transcript_ = {};
    start(400);
    insert_in_order(calls_from(MapCall::Kind::insert, {insert, {keys - 1, random.below(256)}}),
                    false);
    rehash_to(0);

    // The known defect: some inserts of the rehash fail, and it returns true all the same.
    const std::vector<MapCall> entries = read_entries();
    if (!transcript_.failed() && entries.size() < model_.size() && map_->failed_insert()) {
      transcript_.note_defect("rehash-drops-failed-inserts", "rehash() returned true, and kept ",
                              entries.size(), " of ", keys, " keys");
      std::erase_if(model_, [&](const auto& entry) {
        return std::ranges::count(entries, entry.first, &MapCall::key) == 0;
      });
      failed_insert_ = true;
    }
    compare(entries);
    return transcript_;
  }

  // Erases from a set, which must write no values.
  Result erase_from_set() {
    constexpr int keys = 10;
    replay({{create}, {insert, {keys - 1}}, {erase, {keys - 1}}}, Model::right);
    if (transcript_.failed()) return transcript_.as_failure("wrong-value");
    const int written = map_->overwritten_guards();
    transcript_.require(written == 0, written,
                        " values were written past the end of an empty View");
    if (written == 0) return Result(Outcome::pass);
    return transcript_.as_failure(written == keys ? "writes-erased-values" : "wrong-value");
  }

 private:
  void take(const SequenceStep& step, Model model) {
    using Kind = MapCall::Kind;
    const bool adds = !is_set_ && step.arguments[3] % 2 == 1;
    switch (step.kind) {
      case create: start(step.arguments[0] % 256); break;
      case insert:
        insert_in_order(calls_from(adds ? Kind::insert_adding : Kind::insert, step), false);
        break;
      case erase:
        begin_erase();
        erase_keys(calls_from(Kind::erase, step), true, Launch::in_order);
        end_erase();
        break;
      case misplace:
        erase_keys(calls_from(Kind::erase, step), false, Launch::in_order);
        begin_erase();
        insert_in_order(calls_from(Kind::insert, step), true);
        end_erase();
        break;
      case find: find_keys(calls_from(Kind::find, step)); break;
      case clear:
        transcript_.call("map.clear();");
        map_->clear();
        model_.clear();
        failed_insert_ = size_is_stale_ = false;
        break;
      case rehash: {
        // A rehash inserts in parallel, and such inserts may fail in a map that is nearly full.
        const auto size = static_cast<int>(model_.size());
        rehash_to(step.arguments[0] % 256 + (size > 32 ? 3 * size : 0));
        break;
      }
      case copy:
        transcript_.call("{ Map copy; copy.create_copy_view(map); map = copy; }");
        map_->create_copy_view();
        break;
      case deep_copy:
        transcript_.call("{ map.size(); Map copy(", capacity_hint_,
                         "); deep_copy(copy, map); map = copy; }");
        map_->deep_copy_into_new(capacity_hint_);
        size_is_stale_ = model == Model::with_defect;
        break;
      default:
        transcript_.call("map.reset_failed_insert_flag();");
        map_->reset_failed_insert_flag();
        failed_insert_ = false;
    }
  }

  void start(int capacity_hint) {
    transcript_.call("map = Map(", capacity_hint, ");");
    map_->create(capacity_hint);
    capacity_hint_ = capacity_hint;
    model_.clear();
    failed_insert_ = size_is_stale_ = false;
  }

  // Keys have both signs, and some of a set's differ only above bit 32.
  long long key_from(int number) const {
    const long long key = number % 3 == 2 ? -number : number;
    return is_set_ ? key / 2 + (number % 2) * (1LL << 40) : key;
  }

  std::vector<MapCall> calls_from(MapCall::Kind kind, const SequenceStep& step) const {
    std::vector<MapCall> calls(1 + step.arguments[0] % 128, {kind});
    int number = step.arguments[1] % 256;
    for (MapCall& call : calls) {
      call.key = key_from(number++);
      call.value = is_set_ ? 0 : 1 + (step.arguments[2] + number) % 9;
    }
    return calls;
  }

  std::vector<MapCall> run(const std::vector<MapCall>& calls, Launch launch) {
    map_->call(calls_.upload(calls), static_cast<int>(calls.size()), launch);
    return calls_.download();
  }

  void insert_in_order(const std::vector<MapCall>& calls, bool is_erasing) {
    const bool adds = calls.front().kind == MapCall::Kind::insert_adding;
    transcript_.call("map.insert(", calls.front().key,
                     is_set_ ? "" : text(", ", calls.front().value),
                     adds ? ", AtomicAdd());" : ");", further(calls.size()));
    const int capacity = map_->capacity();
    if (!is_erasing) size_is_stale_ = false;
    for (const MapCall& call : run(calls, Launch::in_order)) {
      const auto entry = model_.find(call.key);
      const bool existed = !is_erasing && entry != model_.end();
      // The search for room is bounded, but covers all of a map as small as these.
      const bool fails = is_erasing || (!existed && std::ssize(model_) == capacity);
      transcript_.expect(call.failed, fails, "failed() for key ", call.key);
      transcript_.expect(call.existing, existed, "existing() for key ", call.key);
      transcript_.expect(call.success, !fails && !existed, "success() for key ", call.key);
      if (existed) {
        transcript_.expect(call.index, entry->second.index, "index() for key ", call.key);
        if (adds) entry->second.value += call.value;
      } else if (!fails) {
        model_[call.key] = {call.value, call.index};
      }
      failed_insert_ |= fails && !is_erasing;
    }
  }

  void erase_keys(const std::vector<MapCall>& calls, bool is_erasing, Launch launch) {
    transcript_.call("map.erase(", calls.front().key, ");", further(calls.size()));
    if (is_erasing) size_is_stale_ = false;
    for (const MapCall& call : run(calls, launch))
      transcript_.expect(call.success, is_erasing && model_.erase(call.key) == 1, "erase(",
                         call.key, ')');
  }

  void find_keys(const std::vector<MapCall>& calls) {
    for (const MapCall& call : run(calls, Launch::in_parallel)) {
      const auto entry = model_.find(call.key);
      const bool exists = entry != model_.end();
      transcript_.expect(call.success, exists, "exists(", call.key, ')');
      transcript_.expect(call.index, exists ? entry->second.index : ~0U, "find(", call.key, ')');
    }
  }

  void rehash_to(int capacity_hint) {
    transcript_.call("map.rehash(", capacity_hint, ");");
    transcript_.require(map_->rehash(capacity_hint), "rehash() returned false");
    if (size_is_stale_) model_.clear();
    capacity_hint_ = std::max(capacity_hint, static_cast<int>(model_.size()));
    for (auto& [key, entry] : model_) entry.index = unknown_index;
    failed_insert_ = size_is_stale_ = false;
  }

  void begin_erase() {
    transcript_.call("map.begin_erase();");
    transcript_.require(map_->begin_erase(), "begin_erase() returned false");
  }

  void end_erase() {
    transcript_.call("map.end_erase();");
    transcript_.require(map_->end_erase(), "end_erase() returned false");
  }

  // Returns the keys of the inserts that failed.
  std::vector<long long> insert_in_parallel(const std::vector<MapCall>& calls) {
    transcript_.call("// ", calls.size(), " inserts in parallel",
                     is_set_ ? "" : ", with AtomicAdd");
    std::vector<long long> failed;
    const std::vector<MapCall> made = run(calls, Launch::in_parallel);
    for (const MapCall& call : made) {
      const bool answers[] = {call.success, call.existing, call.failed};
      transcript_.expect(static_cast<int>(std::ranges::count(answers, true)), 1,
                         "success() + existing() + failed() for key ", call.key);
      if (call.failed) failed.push_back(call.key);
      if (!call.success) continue;
      transcript_.require(model_.emplace(call.key, Entry{call.value, call.index}).second,
                          "two inserts of key ", call.key, " report success()");
    }
    for (const MapCall& call : made) {
      if (!call.existing) continue;
      Entry& entry = model_.try_emplace(call.key, Entry{0, unknown_index}).first->second;
      transcript_.expect(call.index, entry.index, "index() for the existing key ", call.key);
      entry.value += call.value;
    }
    failed_insert_ |= !failed.empty();
    return failed;
  }

  std::vector<MapCall> read_entries() {
    std::vector<MapCall> calls(map_->capacity(), {MapCall::Kind::read_entry});
    for (std::uint32_t index = 0; index < calls.size(); ++index) calls[index].index = index;
    calls = run(calls, Launch::in_parallel);
    std::erase_if(calls, [](const MapCall& call) { return !call.success; });
    return calls;
  }

  void compare(const std::vector<MapCall>& entries, int unreachable = 0) {
    const auto size = static_cast<int>(model_.size());
    transcript_.expect(static_cast<int>(entries.size()), size, "the number of valid entries");
    for (const MapCall& found : entries) {
      const auto entry = model_.find(found.key);
      transcript_.require(entry != model_.end(), "key_at(", found.index, ") is ", found.key,
                          ", which should not be in the map");
      if (transcript_.failed()) return;
      if (entry->second.index == unknown_index) entry->second.index = found.index;
      transcript_.expect(found.index, entry->second.index, "the index of key ", found.key);
      transcript_.expect(found.value, entry->second.value, "the value of key ", found.key);
    }
    transcript_.expect(map_->size(), size_is_stale_ ? 0 : size + unreachable, "map.size()");
    transcript_.expect(map_->failed_insert(), failed_insert_, "map.failed_insert()");
    transcript_.require(map_->capacity() >= capacity_hint_, "map.capacity() is only ",
                        map_->capacity());
  }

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

}  // namespace

void add_map_checks(Catalog& catalog, const Site& site, MapKind kind, MakeDriver<MapDriver> make) {
  using Run = MapRun;
  const bool is_set = kind == MapKind::colliding_set;
  const ContainerChecks checks(catalog, site, is_set ? "unordered_set" : "unordered_map",
                               map_topic(), is_set ? "long_long" : "double");
  SequencePlan plan{
      {Run::create},
      {Run::insert, Run::insert, Run::insert, Run::insert, Run::insert, Run::erase, Run::erase,
       Run::misplace, Run::find, Run::find, Run::clear, Run::copy, Run::reset_flag}};
  // A rehash may lose keys that collide, which has a check of its own.
  if (!is_set) plan.kinds.insert(plan.kinds.end(), 2, Run::rehash);
  checks.add_sequences<Run>("sequence", plan, kind, make);
  if (is_set) {
    checks.add_race("overflow", &Run::race_to_overflow, kind, make);
    checks.add_race("rehash", &Run::rehash_nearly_full, kind, make);
    checks.add("erase", [=](const Site& own, const Effort& /*effort*/, Random& /*random*/) {
      return Run(own, kind, make).erase_from_set();
    });
    return;
  }
  checks.add_race("race", &Run::race, kind, make);
  plan.kinds.insert(plan.kinds.end(), 2, Run::deep_copy);
  plan.symptom = "stale-size";
  plan.example = {{Run::create}, {Run::insert}, {Run::deep_copy}};
  checks.add_sequences<Run>("deep_copy", plan, kind, make);
}

}  // namespace atomicheck::detail::containers
