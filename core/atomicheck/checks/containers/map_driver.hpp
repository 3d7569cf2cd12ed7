// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include <algorithm>
#include <sstream>
#include <vector>

#include "atomicheck/checks/containers/kokkos_site.hpp"
#include "atomicheck/checks/containers/map.hpp"

namespace atomicheck::detail::containers {
struct MapInternals;
}

// Every UnorderedMapErase is a friend of the map.
template <>
struct Kokkos::Impl::UnorderedMapErase<atomicheck::detail::containers::MapInternals> {
  template <class Map>
  static auto& values_of(Map& map) {
    return map.m_values;
  }
};

namespace atomicheck::detail::containers {

// Both have a state, which is wrong by default, so a copy of the set that loses them shows.
struct CollidingHash {
  std::uint32_t lists = 1;

  KOKKOS_FUNCTION std::uint32_t operator()(long long key) const {
    return static_cast<std::uint32_t>(key) % lists;
  }
};

struct EqualBits {
  long long mask = 0;

  KOKKOS_FUNCTION bool operator()(long long left, long long right) const {
    return ((left ^ right) & mask) == 0;
  }
};

template <class Map>
struct MapKernel {
  Map map;
  typename Map::const_map_type const_map;
  MapCall* calls;

  KOKKOS_FUNCTION void operator()(int item) const {
    MapCall& call = calls[item];
    const auto key = static_cast<typename Map::key_type>(call.key);
    if (call.kind == MapCall::Kind::erase) {
      call.success = map.erase(key);
    } else if (call.kind == MapCall::Kind::find) {
      find(map, key, call);
    } else if (call.kind == MapCall::Kind::const_find) {
      find(const_map, key, call);
    } else if (call.kind == MapCall::Kind::read_entry) {
      call.success = map.valid_at(call.index);
      if (!call.success) return;
      call.key = map.key_at(call.index);
      if constexpr (!Map::is_set) call.value = map.value_at(call.index);
    } else {
      const Kokkos::UnorderedMapInsertResult result = insert(key, call);
      call.index = result.index();
      call.success = result.success();
      call.existing = result.existing();
      call.failed = result.failed();
      call.freed_existing = result.freed_existing();
      call.list_position = result.list_position();
    }
  }

  template <class Any>
  KOKKOS_FUNCTION static void find(const Any& any, typename Map::key_type key, MapCall& call) {
    call.index = any.find(key);
    call.success = any.exists(key);
    if constexpr (!Map::is_set) {
      if (call.success) call.value = any.value_at(call.index);
    }
  }

  KOKKOS_FUNCTION Kokkos::UnorderedMapInsertResult insert(
      typename Map::key_type key, [[maybe_unused]] const MapCall& call) const {
    if constexpr (Map::is_set) {
      return map.insert(key);
    } else {
      using Values = Kokkos::View<double*, typename Map::device_type>;
      using Add = typename Kokkos::UnorderedMapInsertOpTypes<Values, std::uint32_t>::AtomicAdd;
      return call.kind == MapCall::Kind::insert ? map.insert(key, call.value)
                                                : map.insert(key, call.value, Add());
    }
  }
};

template <class Map>
class KokkosMap final : public MapDriver {
  using Internals = Kokkos::Impl::UnorderedMapErase<MapInternals>;
  using Values = std::remove_reference_t<decltype(Internals::values_of(std::declval<Map&>()))>;
  using Memory = typename Values::memory_space;
  using Execution = typename Map::execution_space;
  using Const = typename Map::const_map_type;

 public:
  void create(int capacity_hint, [[maybe_unused]] MapStart start,
              [[maybe_unused]] int lists) override {
    const auto hint = static_cast<std::uint32_t>(capacity_hint);
    if constexpr (!Map::is_set) {
      map_ = construct(hint, start);
    } else {
      map_ = Map(hint, CollidingHash{static_cast<std::uint32_t>(lists)}, EqualBits{~0LL});
      // A set's View of values is empty. Guards take its place, or Kokkos 4 would corrupt the heap.
      const std::vector<int> guards(map_.capacity(), guard);
      values() = Values("guards", guards.size());
      copy_bytes<Memory, Kokkos::HostSpace>(values().data(), guards.data(),
                                            guards.size() * sizeof(int));
    }
  }

  int overwritten_guards() override {
    std::vector<int> guards(Map::is_set ? map_.capacity() : 0);
    copy_bytes<Kokkos::HostSpace, Memory>(guards.data(), values().data(),
                                          guards.size() * sizeof(int));
    return static_cast<int>(std::ssize(guards) - std::ranges::count(guards, guard));
  }

  void call(MapCall* calls, int count, Launch launch, MapFinder finder) override {
    launch_calls<Execution>(launch, count, MapKernel<Map>{map_, as_const(finder), calls});
  }
  MapState state(MapFinder finder) override {
    return finder == MapFinder::itself ? state_of(map_) : state_of(as_const(finder));
  }
  int capacity() override { return static_cast<int>(map_.capacity()); }
  void clear() override { map_.clear(); }
  bool rehash(int capacity_hint, std::optional<bool> bounded_insert) override {
    return bounded_insert ? map_.rehash(capacity_hint, *bounded_insert)
                          : map_.rehash(capacity_hint);
  }
  bool erasable() override { return map_.erasable(); }
  bool begin_erase() override { return map_.begin_erase(); }
  bool end_erase() override { return map_.end_erase(); }
  void reset_failed_insert_flag() override { map_.reset_failed_insert_flag(); }

  std::array<std::string, 3> histograms() override {
    std::array<std::ostringstream, 3> streams;
    if constexpr (Map::is_set) {
      auto histogram = map_.get_histogram();
      histogram.calculate();
      histogram.clear();
      histogram.calculate();
      Kokkos::fence();
      histogram.print_length(streams[0]);
      histogram.print_distance(streams[1]);
      histogram.print_block_distance(streams[2]);
    }
    return {streams[0].str(), streams[1].str(), streams[2].str()};
  }

  void copy(MapCopy how) override {
    if (how == MapCopy::onto_itself) {
      const Map same = map_;
      map_.create_copy_view(same);
      return;
    }
    const Map copy = copied(how);
    map_.clear();
    map_ = copy;
  }

  void deep_copy_into_new(int capacity_hint) override {
    Map copy(static_cast<std::uint32_t>(capacity_hint));
    Kokkos::deep_copy(copy, map_);
    map_ = copy;
  }

 private:
  static constexpr int guard = 7;

  static Map construct(std::uint32_t hint, [[maybe_unused]] MapStart start) {
#if KOKKOS_VERSION >= 40300
    if (start == MapStart::on_instance) return Map(Kokkos::view_alloc(Execution(), "map"), hint);
#endif
#if KOKKOS_VERSION >= 50000
    if constexpr (runs_on_host<Execution>) {
      if (start == MapStart::sequential_host_init)
        return Map(Kokkos::view_alloc(Kokkos::SequentialHostInit), hint);
    }
#endif
    return Map(hint);
  }

  Map copied([[maybe_unused]] MapCopy how) const {
    Map copy;
#if KOKKOS_VERSION >= 40400
    if constexpr (!Map::is_set) {
      if (how == MapCopy::through_mirror) {
        auto mirror = Kokkos::create_mirror(map_);
        Kokkos::deep_copy(mirror, map_);
        copy.create_copy_view(mirror);
        return copy;
      }
    }
#endif
    copy.create_copy_view(map_);
    return copy;
  }

  Const as_const(MapFinder finder) const {
    if (finder != MapFinder::assigned_to_const) return Const(map_);
    // A const map cannot be constructed empty.
    const Map other;
    Const assigned(other);
    assigned = map_;
    return assigned;
  }

  template <class Any>
  static MapState state_of(const Any& any) {
    return {static_cast<int>(any.size()),
            static_cast<int>(any.capacity()),
            static_cast<int>(any.hash_capacity()),
            any.is_allocated(),
            any.erasable(),
            any.failed_insert()};
  }

  Values& values() { return Internals::values_of(map_); }

  Map map_;
};

template <class Execution, MapKind Kind>
void add_map(Catalog& catalog, const Site& site) {
  using Map =
      std::conditional_t<Kind == MapKind::colliding_set,
                         Kokkos::UnorderedMap<long long, void, Execution, CollidingHash, EqualBits>,
                         Kokkos::UnorderedMap<int, double, Execution>>;
  add_map_checks(catalog, site, Kind, make_driver<MapDriver, KokkosMap<Map>>);
}

}  // namespace atomicheck::detail::containers
