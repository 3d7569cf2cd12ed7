// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Names a key that is out of range. The methods only notice that there is one, which is cheaper.

#include <Kokkos_Core.hpp>
#include <type_traits>

#include "atomicheck/detail/reduce_by_key/items.hpp"

namespace atomicheck::detail::keyed {

// Kokkos::abort takes no arguments to format, and a device has no std::string.
class Message {
 public:
  KOKKOS_FUNCTION void add_text(const char* text) {
    while (*text != 0) text_[size_++] = *text++;
    text_[size_] = 0;
  }

  template <class Integer>
  KOKKOS_FUNCTION void add_number(Integer number) {
    if constexpr (std::is_signed_v<Integer>) {
      if (number < 0) add_text("-");
    }
    for (Integer rest = number / 10; rest != 0; rest /= 10) ++size_;
    text_[++size_] = 0;
    int place = size_;
    do {
      text_[--place] = static_cast<char>('0' + Kokkos::abs(static_cast<int>(number % 10)));
    } while ((number /= 10) != 0);
  }

  KOKKOS_FUNCTION const char* text() const { return text_; }

 private:
  char text_[144];  // enough for a key of 128 bits
  int size_ = 0;
};

// Of the first such key from `item` on. There must be one.
template <class Key>
KOKKOS_FUNCTION Message key_error(const Key* keys, Index stride, Index item, Index cell_count) {
  // A negative key becomes a huge one.
  using Unsigned = std::make_unsigned_t<decltype(Key() + Index())>;
  while (static_cast<Unsigned>(keys[item * stride]) < static_cast<Unsigned>(cell_count)) ++item;
  Message message;
  message.add_text("atomicheck::reduce_by_key: keys(");
  message.add_number(item);
  message.add_text(") is ");
  message.add_number(+keys[item * stride]);
  message.add_text(", but there are ");
  message.add_number(cell_count);
  message.add_text(" cells");
  return message;
}

// Inlined, it would take registers from the kernel's loops.
template <class Key>
KOKKOS_FUNCTION __attribute__((noinline)) void abort_for_key(const Key* keys, Index stride,
                                                             Index item, Index cell_count) {
  Kokkos::abort(key_error(keys, stride, item, cell_count).text());
}

// A barrier. Each thread brings the largest key that it has read, from the item `begin` on.
template <class Team, class Items>
KOKKOS_FORCEINLINE_FUNCTION void barrier_or_abort(const Team& team, const Items& items, Index begin,
                                                  typename Items::Key largest) {
  if constexpr (Items::checks_keys) {
    if (team.barrier_any(!items.is_in_range(largest)) && team.rank() == 0)
      abort_for_key(items.keys.data(), items.keys.stride(0), begin, items.cell_count);
  } else {
    team.barrier();
  }
}

template <class Items>
struct AbortOnFirstKey {
  Items items;
  KOKKOS_FUNCTION void operator()(Index item) const {
    abort_for_key(items.keys.data(), items.keys.stride(0), item, items.cell_count);
  }
};

}  // namespace atomicheck::detail::keyed
