// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

// A call on an UnorderedMap inside a kernel, and what came of it.
struct MapCall {
  enum class Kind : std::uint8_t { insert, insert_adding, erase, find, const_find, read_entry };

  Kind kind;
  long long key = 0;        // what read_entry found
  double value = 0;         // what read_entry found
  std::uint32_t index = 0;  // given to read_entry; returned by the others but erase
  bool success = false;     // also what erase, exists or valid_at returned
  bool existing = false;
  bool failed = false;
  bool freed_existing = false;
  std::uint32_t list_position = 0;
};

// An older Kokkos, a device and a set lack some of these, and then take the first.
enum class MapStart : std::uint8_t { plain, on_instance, sequential_host_init };
enum class MapCopy : std::uint8_t { create_copy_view, onto_itself, through_mirror };

// What `find` is called on.
enum class MapFinder : std::uint8_t { itself, converted_to_const, assigned_to_const };

struct MapState {
  int size;
  int capacity;
  int hash_capacity;
  bool is_allocated;
  bool erasable;
  bool failed_insert;
};

class MapDriver {
 public:
  virtual ~MapDriver() = default;
  // A set's hash has `lists` values.
  virtual void create(int capacity_hint, MapStart start, int lists) = 0;
  virtual void call(MapCall* calls, int count, Launch launch, MapFinder finder) = 0;
  virtual MapState state(MapFinder finder) = 0;
  virtual int capacity() = 0;
  virtual void clear() = 0;
  virtual bool rehash(int capacity_hint, std::optional<bool> bounded_insert) = 0;
  virtual bool erasable() = 0;
  virtual bool begin_erase() = 0;
  virtual bool end_erase() = 0;
  virtual void reset_failed_insert_flag() = 0;
  // Of a set, since create(): how many of the values that it does not have were written.
  virtual int overwritten_guards() = 0;
  // Of a set: what its histogram prints for lengths, distances and block distances.
  virtual std::array<std::string, 3> histograms() = 0;
  // Both go on with the copy.
  virtual void copy(MapCopy how) = 0;
  virtual void deep_copy_into_new(int capacity_hint) = 0;
};

enum class MapKind : std::uint8_t {
  int_to_double,
  colliding_set  // of long long, whose hash has few values, so that threads meet in long lists
};

void add_map_checks(Catalog& catalog, const Site& site, MapKind kind, MakeDriver<MapDriver> make);

}  // namespace atomicheck::detail::containers
