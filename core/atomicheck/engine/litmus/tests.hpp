// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The litmus tests. Each says what its threads do, and what must never be seen. Locations x and y
// start at 0. A thread `t` (kernel/litmus_thread.hpp) has:
//   write, read              plain data
//   release, acquire         a flag; acquire_exchange takes a lock, and increment is relaxed
//   store, load, fence       sequentially consistent: by the accesses or by the fence
//   report                   hands what it saw to the verdict
// The shapes and their names are those of Alglave, Maranget and Tautschnig, "Herding Cats",
// TOPLAS 36(2), 2014.
// To add a test, write one more struct and list it at the end.

#include <array>

#include "atomicheck/engine/litmus/litmus.hpp"

namespace atomicheck::detail::litmus {

inline constexpr int x = 0;
inline constexpr int y = 1;

// In check ids.
inline constexpr std::array variant_names{"relaxed", "fences", "memory_fence", "acquire_release",
                                          "seq_cst"};

inline constexpr unsigned sequential = set_of({Variant::memory_fence, Variant::seq_cst});
inline constexpr unsigned paired = sequential | set_of({Variant::fences, Variant::acquire_release});

struct MessagePassing {
  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int role, const Thread& t) {
    if (role == 0) {
      t.write(x, 1);
      t.release(y, 1);
    } else {
      const auto flag = t.acquire(y);
      t.report(0, flag, t.read(x));
    }
  }
  static constexpr bool forbidden(Seen seen) { return seen[0] == 1 && seen[1] == 0; }
  static constexpr LitmusTest test{"message_passing", 2,     paired,
                                   {"flag", "data"},  false, forbidden};
};

struct StoreBuffering {
  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int role, const Thread& t) {
    t.store(role == 0 ? x : y, 1);
    t.fence();
    t.report(role, t.load(role == 0 ? y : x));
  }
  static constexpr bool forbidden(Seen seen) { return seen[0] == 0 && seen[1] == 0; }
  static constexpr LitmusTest test{"store_buffering", 2, sequential, {"y", "x"}, false, forbidden};
};

struct LoadBuffering {
  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int role, const Thread& t) {
    const auto other = t.acquire(role == 0 ? x : y);
    t.release(role == 0 ? y : x, 1);
    t.report(role, other);
  }
  static constexpr bool forbidden(Seen seen) { return seen[0] == 1 && seen[1] == 1; }
  static constexpr LitmusTest test{"load_buffering", 2, paired, {"x", "y"}, false, forbidden};
};

struct TwoPlusTwoWrites {
  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int role, const Thread& t) {
    t.store(role == 0 ? x : y, 1);
    t.fence();
    t.store(role == 0 ? y : x, 2);
  }
  static constexpr bool forbidden(Seen seen) { return seen[2] != 2 && seen[3] != 2; }
  static constexpr LitmusTest test{"two_plus_two_writes",        2,    sequential,
                                   {nullptr, nullptr, "x", "y"}, true, forbidden};
};

// Independent reads of independent writes: two readers disagree on which write came first.
struct Iriw {
  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int role, const Thread& t) {
    if (role < 2) return t.store(role == 0 ? x : y, 1);
    const auto first = t.load(role == 2 ? x : y);
    t.fence();
    t.report(role == 2 ? 0 : 2, first, t.load(role == 2 ? y : x));
  }
  static constexpr bool forbidden(Seen seen) {
    return seen[0] == 1 && seen[1] == 0 && seen[2] == 1 && seen[3] == 0;
  }
  static constexpr LitmusTest test{"iriw", 4,        sequential, {"a.x", "a.y", "b.y", "b.x"},
                                   false,  forbidden};
};

struct ReadReadCoherence {
  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int role, const Thread& t) {
    if (role == 0) return t.release(x, 1);
    const auto first = t.acquire(x);
    t.report(0, first, t.acquire(x));
  }
  static constexpr bool forbidden(Seen seen) { return seen[0] == 1 && seen[1] == 0; }
  static constexpr LitmusTest test{
      "read_read_coherence", 2,     set_of({Variant::relaxed, Variant::acquire_release}),
      {"first", "second"},   false, forbidden};
};

// The flag is 2 only if the increment came after the release, and so continues its sequence.
struct ReleaseSequence {
  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int role, const Thread& t) {
    if (role < 2) return MessagePassing::run(role, t);
    t.increment(y);
  }
  static constexpr bool forbidden(Seen seen) { return seen[0] == 2 && seen[1] == 0; }
  static constexpr LitmusTest test{"release_sequence", 3,      paired, {"flag", "data"}, false,
                                   forbidden,          Op::inc};
};

// A thread may give up, since nobody promises that the holder runs meanwhile.
struct SpinLock {
  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int role, const Thread& t) {
    constexpr int attempts = 32;
    bool entered = false;
    for (int attempt = 0; attempt < attempts && !entered; ++attempt) {
      entered = t.acquire_exchange(y, 1) == 0;
      if (entered) {
        t.write(x, t.read(x) + 1);
        t.release(y, 0);
      }
    }
    t.report(role, entered ? 1 : 0);
  }
  static constexpr bool forbidden(Seen seen) {
    return seen[2] != seen[0] + seen[1] || seen[3] != 0;
  }
  static constexpr LitmusTest test{
      "spin_lock", 2,         paired,      {"a.entered", "b.entered", "count", "lock"},
      true,        forbidden, Op::exchange};
};

template <class... Definitions>
struct List {
  static constexpr std::array<LitmusTest, sizeof...(Definitions)> tests{Definitions::test...};

  template <class Thread>
  ATOMICHECK_PORTABLE static void run(int test, int role, const Thread& t) {
    int index = 0;
    ((test == index++ ? Definitions::run(role, t) : void()), ...);
  }
};

using All = List<MessagePassing, StoreBuffering, LoadBuffering, TwoPlusTwoWrites, Iriw,
                 ReadReadCoherence, ReleaseSequence, SpinLock>;

}  // namespace atomicheck::detail::litmus
