// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

// A call on a Bitset inside a kernel, and what came of it.
struct BitCall {
  enum class Kind : std::uint8_t { set, reset, test, const_test, find_set, find_unset };

  Kind kind;
  unsigned bit;
  unsigned direction = 0;
  bool returned = false;
  unsigned found = 0;
};

enum class AllBits : std::uint8_t { set, reset, clear, copy, copy_from_const };

// How a ConstBitset comes by the bits.
enum class ConstBits : std::uint8_t { converted, assigned, assigned_from_const };

struct BitsetSizes {
  unsigned size;
  unsigned count;
  unsigned const_size;
  unsigned const_count;
  unsigned max_hint;
  bool is_allocated;
  unsigned default_size;
  unsigned default_const_size;
};

class BitsetDriver {
 public:
  virtual ~BitsetDriver() = default;
  virtual void create(unsigned size, bool on_instance, ConstBits const_bits) = 0;
  virtual void call(BitCall* calls, int count, Launch launch) = 0;
  virtual void change(AllBits change) = 0;
  // Whether deep_copy throws if it is given a target of another size.
  virtual bool refuses_copy(unsigned size, bool from_const) = 0;
  virtual BitsetSizes sizes() = 0;
};

void add_bitset_checks(Catalog& catalog, const Site& site, MakeDriver<BitsetDriver> make);

}  // namespace atomicheck::detail::containers
