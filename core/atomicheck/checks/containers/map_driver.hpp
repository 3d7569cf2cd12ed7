// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include <algorithm>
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

struct CollidingHash {
  KOKKOS_FUNCTION std::uint32_t operator()(long long key) const {
    return static_cast<std::uint32_t>(key) % 4;
  }
};

template <class Map>
struct MapKernel {
  Map map;
  MapCall* calls;

  KOKKOS_FUNCTION void operator()(int item) const {
    MapCall& call = calls[item];
    const auto key = static_cast<typename Map::key_type>(call.key);
    if (call.kind == MapCall::Kind::erase) {
      call.success = map.erase(key);
    } else if (call.kind == MapCall::Kind::find) {
      call.index = map.find(key);
      call.success = map.exists(key);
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

 public:
  void create(int capacity_hint) override {
    map_ = Map(static_cast<std::uint32_t>(capacity_hint));
    // A set's View of values is empty. Guards take its place, or Kokkos 4 would corrupt the heap.
    if constexpr (Map::is_set) {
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

  void call(MapCall* calls, int count, Launch launch) override {
    launch_calls<typename Map::execution_space>(launch, count, MapKernel<Map>{map_, calls});
  }
  int size() override { return static_cast<int>(map_.size()); }
  int capacity() override { return static_cast<int>(map_.capacity()); }
  void clear() override { map_.clear(); }
  bool rehash(int capacity_hint) override { return map_.rehash(capacity_hint); }
  bool begin_erase() override { return map_.begin_erase(); }
  bool end_erase() override { return map_.end_erase(); }
  bool failed_insert() override { return map_.failed_insert(); }
  void reset_failed_insert_flag() override { map_.reset_failed_insert_flag(); }

  void create_copy_view() override {
    Map copy;
    copy.create_copy_view(map_);
    map_ = copy;
  }

  void deep_copy_into_new(int capacity_hint) override {
    Map copy(static_cast<std::uint32_t>(capacity_hint));
    Kokkos::deep_copy(copy, map_);
    map_ = copy;
  }

 private:
  static constexpr int guard = 7;

  Values& values() { return Internals::values_of(map_); }

  Map map_;
};

template <class Execution, MapKind Kind>
void add_map(Catalog& catalog, const Site& site) {
  using Map = std::conditional_t<Kind == MapKind::colliding_set,
                                 Kokkos::UnorderedMap<long long, void, Execution, CollidingHash>,
                                 Kokkos::UnorderedMap<int, double, Execution>>;
  add_map_checks(catalog, site, Kind, make_driver<MapDriver, KokkosMap<Map>>);
}

}  // namespace atomicheck::detail::containers
