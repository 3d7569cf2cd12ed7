// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

// A call on an UnorderedMap inside a kernel, and what came of it.
struct MapCall {
  enum class Kind : std::uint8_t { insert, insert_adding, erase, find, read_entry };

  Kind kind;
  long long key = 0;        // what read_entry found
  double value = 0;         // what read_entry found
  std::uint32_t index = 0;  // given to read_entry; returned by the others but erase
  bool success = false;     // also what erase, exists or valid_at returned
  bool existing = false;
  bool failed = false;
};

class MapDriver {
 public:
  virtual ~MapDriver() = default;
  virtual void create(int capacity_hint) = 0;
  virtual void call(MapCall* calls, int count, Launch launch) = 0;
  virtual int size() = 0;
  virtual int capacity() = 0;
  virtual void clear() = 0;
  virtual bool rehash(int capacity_hint) = 0;
  virtual bool begin_erase() = 0;
  virtual bool end_erase() = 0;
  virtual bool failed_insert() = 0;
  virtual void reset_failed_insert_flag() = 0;
  // Of a set, since create(): how many of the values that it does not have were written.
  virtual int overwritten_guards() = 0;
  // Both go on with the copy.
  virtual void create_copy_view() = 0;
  virtual void deep_copy_into_new(int capacity_hint) = 0;
};

enum class MapKind : std::uint8_t {
  int_to_double,
  colliding_set  // of long long, whose hash has four values, so that threads meet in long lists
};

void add_map_checks(Catalog& catalog, const Site& site, MapKind kind, MakeDriver<MapDriver> make);

}  // namespace atomicheck::detail::containers
