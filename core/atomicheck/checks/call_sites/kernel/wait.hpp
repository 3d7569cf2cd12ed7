// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Loops that wait for a flag, alone or to hand plain data over. The harness's own accesses are
// volatile, since g++ moves nothing across an atomic one, and that would hide what is looked for.

#include "atomicheck/checks/call_sites/kernel/calls.hpp"

namespace atomicheck::detail::call_sites {

template <class Word>
KOKKOS_FORCEINLINE_FUNCTION volatile Word& as_volatile(Word& word) {
  return word;
}

// A `Way` has `is_set(flag)`. To hand data over, it also has `release(request)` and `acquire()`.
template <class Way, class T = int>
struct Waiting {
  static constexpr bool hands_data_over = Way::wait.handover != nullptr;

  KOKKOS_FORCEINLINE_FUNCTION static bool wait_for_flag(Mailbox<T>& box) {
    const int most_looks = box.most_looks;
    int grace = box.grace;
    int looks = 0;
    bool is_set = false;
    while (!(is_set = Way::is_set(&box.flag)) && grace > 0 && looks < most_looks) {
      as_volatile(box.looks) = ++looks;
      grace -= as_volatile(box.answered);
    }
    box.grace = grace;
    box.saw_flag = is_set ? 1 : 0;
    return is_set;
  }

  // With a release and then an acquire between them, neither the stores nor the loads may be
  // merged. One of the two alone would allow it.
  KOKKOS_FORCEINLINE_FUNCTION static void hand_over(Mailbox<T>& box) {
    box.outgoing = published_data;
    const float before = box.incoming;
    Way::release(&box.request);
    wait_for_flag(box);
    Way::acquire();
    box.read_after = box.incoming;
    box.read_before = before;
    box.outgoing = 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void answer(Mailbox<T>& box) {
    int looks = box.most_looks;
    while (as_volatile(box.looks) < 2 || (hands_data_over && as_volatile(box.request) == 0)) {
      if (--looks == 0) return;
    }
    Kokkos::memory_fence();
    box.partner_read = as_volatile(box.outgoing);
    as_volatile(box.incoming) = answered_data;
    Kokkos::memory_fence();
    Kokkos::atomic_store(&box.flag, T(2));
    Kokkos::memory_fence();
    as_volatile(box.answered) = 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    auto& box = *static_cast<Mailbox<T>*>(arguments.data);
    if (thread == box.partner) answer(box);
    if (thread != 0) return;
    if constexpr (hands_data_over) {
      hand_over(box);
    } else {
      wait_for_flag(box);
    }
  }

  static void add(const Registration& to) { add_wait(to, Way::wait, model_of<T>()); }
};

#define ATOMICHECK_WAIT(NAME, SUBJECT, OP, FORM, ...)                                         \
  struct NAME {                                                                               \
    static constexpr Wait wait{SUBJECT, {Op::OP, Form::FORM}, "while (" #__VA_ARGS__ ") {}"}; \
    template <class T>                                                                        \
    KOKKOS_FORCEINLINE_FUNCTION static bool is_set(T* flag) {                                 \
      return !(__VA_ARGS__);                                                                  \
    }                                                                                         \
  };

template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto element(T* cell) {
  return AtomicElementView<T>(cell)();
}

ATOMICHECK_WAIT(ByLoad, "kokkos", load, fetch_op, Kokkos::atomic_load(flag) == T(1))
ATOMICHECK_WAIT(ByAdd, "kokkos", add, fetch_op, Kokkos::atomic_fetch_add(flag, T(0)) == T(1))
ATOMICHECK_WAIT(ByOr, "kokkos", bit_or, fetch_op, Kokkos::atomic_fetch_or(flag, T(0)) == T(1))
ATOMICHECK_WAIT(ByMax, "kokkos", max, fetch_op, Kokkos::atomic_fetch_max(flag, T(0)) == T(1))
ATOMICHECK_WAIT(ByMin, "kokkos", min, fetch_op, Kokkos::atomic_fetch_min(flag, T(3)) == T(1))
ATOMICHECK_WAIT(ByCompareExchange, "kokkos", compare_exchange, fetch_op,
                Kokkos::atomic_compare_exchange(flag, T(2), T(3)) == T(1))
ATOMICHECK_WAIT(ByViewLoad, "view", load, fetch_op, T(element(flag)) == T(1))
ATOMICHECK_WAIT(ByViewEqual, "view", equal, peek, element(flag) == T(1))
ATOMICHECK_WAIT(ByViewLess, "view", less, peek, element(flag) < T(2))
ATOMICHECK_WAIT(ByViewAnd, "view", bit_and, peek, (element(flag) & T(2)) == 0)

#undef ATOMICHECK_WAIT

#define ATOMICHECK_HANDOVER(NAME, SUBJECT, ID, OP, RELEASE, LOOK, ACQUIRE)                        \
  struct NAME {                                                                                   \
    static constexpr Wait wait{                                                                   \
        SUBJECT, {Op::OP, Form::fetch_op}, #RELEASE "; while (" #LOOK " == 1) {} " #ACQUIRE, ID}; \
    KOKKOS_FORCEINLINE_FUNCTION static void release(int* request) { RELEASE; }                    \
    KOKKOS_FORCEINLINE_FUNCTION static bool is_set(int* flag) { return (LOOK) != 1; }             \
    KOKKOS_FORCEINLINE_FUNCTION static void acquire() { ACQUIRE; }                                \
  };

using Release = desul::MemoryOrderRelease;
using Acquire = desul::MemoryOrderAcquire;
using SeqCst = desul::MemoryOrderSeqCst;
using Device = desul::MemoryScopeDevice;

// clang-format off
ATOMICHECK_HANDOVER(ByMemoryFence, "kokkos", "memory_fence", load,
                    Kokkos::memory_fence(); as_volatile(*request) = 1,
                    as_volatile(*flag), Kokkos::memory_fence())
ATOMICHECK_HANDOVER(ByOneWayFences, "kokkos", "store_and_load_fence", load,
                    Kokkos::store_fence(); as_volatile(*request) = 1,
                    as_volatile(*flag), Kokkos::load_fence())
ATOMICHECK_HANDOVER(ByFencedStore, "kokkos", "fenced_store_and_load", load,
                    Kokkos::memory_fence(); Kokkos::atomic_store(request, 1),
                    Kokkos::atomic_load(flag), Kokkos::memory_fence())
ATOMICHECK_HANDOVER(ByOrderedStore, "desul", "store_and_load", load,
                    desul::atomic_store(request, 1, Release(), Device()),
                    desul::atomic_load(flag, Acquire(), Device()), )
ATOMICHECK_HANDOVER(ByOrderedAdd, "desul", "fetch_add", add,
                    desul::atomic_fetch_add(request, 1, Release(), Device()),
                    desul::atomic_fetch_add(flag, 0, Acquire(), Device()), )
ATOMICHECK_HANDOVER(ByOrderedOr, "desul", "fetch_or", bit_or,
                    desul::atomic_fetch_or(request, 1, SeqCst(), Device()),
                    desul::atomic_fetch_or(flag, 0, SeqCst(), Device()), )
ATOMICHECK_HANDOVER(ByOrderedExchange, "desul", "exchange", exchange,
                    desul::atomic_exchange(request, 1, Release(), Device()),
                    desul::atomic_exchange(flag, 1, Acquire(), Device()), )
ATOMICHECK_HANDOVER(ByOrderedCompareExchange, "desul", "compare_exchange", compare_exchange,
                    desul::atomic_compare_exchange(request, 0, 1, Release(), Device()),
                    desul::atomic_compare_exchange(flag, 2, 3, Acquire(), Device()), )
// clang-format on

#undef ATOMICHECK_HANDOVER

template <class T, class... Ways>
using WaitSites = List<Waiting<Ways, T>...>;

}  // namespace atomicheck::detail::call_sites
