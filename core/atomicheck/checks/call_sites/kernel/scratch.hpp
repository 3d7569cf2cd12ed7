// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Sites whose cells are in a team's scratch memory, where the compiler can see that. Only then does
// it use a GPU's instructions for shared memory. The family `codegen` reads this very kernel.

#include "atomicheck/backend/intrinsics.hpp"
#include "atomicheck/checks/call_sites/kernel/single_calls.hpp"
#include "atomicheck/checks/call_sites/kernel/uniform.hpp"

namespace atomicheck::detail::call_sites {

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
inline constexpr bool has_scratch_instructions = true;
#else
inline constexpr bool has_scratch_instructions = false;
#endif

template <class... Sites>
struct ScratchKernel {
  DeviceKernel<Sites...> sites;
  int threads;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void copy(const Team& team, void* to, const void* from) const {
    for (std::size_t at = team.team_rank(); at < sites.arguments.bytes / 8; at += scratch_team_size)
      static_cast<std::uint64_t*>(to)[at] = static_cast<const std::uint64_t*>(from)[at];
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    Arguments arguments = sites.arguments;
    arguments.data = team.team_scratch(0).get_shmem_aligned(arguments.bytes, alignof(RawSlot));
    copy(team, arguments.data, sites.arguments.data);
    team.team_barrier();
    if (team.team_rank() < threads) {
      int index = 0;
      ((index++ == sites.site ? Sites::run(arguments, team.team_rank()) : void()), ...);
    }
    team.team_barrier();
    copy(team, sites.arguments.data, arguments.data);
  }
};

template <class Execution, class... Sites>
void launch_in_scratch(const Site& site, const Arguments& arguments, int threads) {
  Kokkos::TeamPolicy<Execution, Kokkos::LaunchBounds<scratch_team_size>> policy(1,
                                                                                scratch_team_size);
  policy.set_scratch_size(0, Kokkos::PerTeam(arguments.bytes + alignof(RawSlot)));
  Kokkos::parallel_for("atomicheck::call_site", policy,
                       ScratchKernel<Sites...>{{site.index, arguments}, threads});
  Execution().fence();
}

template <class Execution, class... Sites>
void add_scratch_sites(Catalog& catalog, List<Sites...> /*sites*/,
                       const char* planted_subject = nullptr) {
  if constexpr (has_scratch_instructions && !runs_on_host<Execution>) {
    const Site first{&space_of<Execution>(), 0, nullptr, launch_in_scratch<Execution, Sites...>,
                     true};
    Registration to{&catalog, first, planted_subject};
    ((Sites::add(to), ++to.site.index), ...);
  }
}

template <Op op, class T>
struct InScratch : VariableOperand<op, T, T, T> {
  static void add(const Registration& to) {
    add_single_calls(to, {op, forms_of<op>, &model_of<T>(), &model_of<T>(), "scratch0"});
  }
};

// On CUDA, desul's inline PTX takes a generic address whatever the compiler knows, so only the
// vendor's functions become atom.shared.
template <Op op, class T>
struct NativeInScratch {
  KOKKOS_FORCEINLINE_FUNCTION static T update([[maybe_unused]] Slot<T>& slot) {
    KOKKOS_IF_ON_DEVICE(
        (return native::apply<Flavour::plain>(op, &slot.cell, slot.operand, slot.expected);))
    KOKKOS_IF_ON_HOST((return T();))
  }

  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    Slot<T>* slots = static_cast<Slot<T>*>(arguments.data) + thread * use_count;
    update(slots[static_cast<int>(Use::ignored)]);
    Slot<T>& kept = slots[static_cast<int>(Use::old_value)];
    kept.returned = update(kept);
  }

  static void add(const Registration& to) {
    SingleCalls calls{op, use_set<Use::ignored, Use::old_value>, &model_of<T>(), &model_of<T>(),
                      "scratch0"};
    calls.native = native::spelling(Flavour::plain, op);
    add_single_calls(to, calls);
  }
};

#ifdef KOKKOS_ENABLE_CUDA
// CUDA spells its 64-bit integers `long long`.
template <class T>
inline constexpr bool is_vendors_type = !native::is_any_of<T, long, unsigned long>;

template <class T, Op... ops>
using NativeOf = Join<std::conditional_t<is_vendors_type<T> && native::has<Flavour::plain, T>(ops),
                                         List<NativeInScratch<ops, T>>, List<>>...>;
#else
template <class T, Op... ops>
using NativeOf = List<>;
#endif

// The operations that have an instruction.
template <class T>
using ScratchCallsOn =
    Join<typename Each<InScratch, T>::template Of<
             Op::add, Op::sub, Op::min, Op::max, Op::bit_and, Op::bit_or, Op::bit_xor, Op::inc,
             Op::dec, Op::load, Op::store, Op::exchange, Op::compare_exchange>,
         NativeOf<T, Op::add, Op::sub, Op::min, Op::max, Op::bit_and, Op::bit_or, Op::bit_xor,
                  Op::inc_mod, Op::dec_mod, Op::exchange, Op::compare_exchange>>;

template <class... Types>
using ScratchCalls = Join<ScratchCallsOn<Types>...>;

using ScratchSites = Join<
    ScratchCalls<int, unsigned, long, unsigned long, long long, unsigned long long, float, double>,
    UniformSites<int>, UniformSites<float>, UniformSites<unsigned long>, UniformSites<double>>;

}  // namespace atomicheck::detail::call_sites
