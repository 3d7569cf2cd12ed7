// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Kokkos's tools do not learn which instance a fence or a copy is on, so these calls tell it.

#include <Kokkos_Core.hpp>

#include "spaces.hpp"
#include "tools.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
// Always inlined, so the definition in Kokkos's library stays the only one.
[[gnu::always_inline]] inline void Kokkos::OpenMP::fence(const std::string& name) const {
  atomicheck::race::fencing_instance = impl_internal_space_instance();
  impl_static_fence(name);
  atomicheck::race::fencing_instance = nullptr;
}
#endif

namespace atomicheck::race {

template <class Space, class To, class From>
void copy_on(const Space& space, const To& to, const From& from) {
  AsynchronousCopy copy{instance_of(space), to.data(), from.data()};
  // Views that name the same kind of place may both be on the host, where a copy does not wait.
  const bool reaches_device = placement_of<To> != placement_of<From> ||
                              placement_of<To> == Placement::device || copy.to == copy.from;
  if (reaches_device && to.span_is_contiguous() && from.span_is_contiguous())
    copy.size = to.size() * sizeof(typename To::value_type);
  copy.towards_host =
      placement_of<To> > placement_of<From> && placement_of<From> == Placement::device;
  struct Scope {
    const AsynchronousCopy& own;
    ~Scope() { asynchronous_copy_ended(own); }
  } const scope{copy};
  asynchronous_copy_began();
  Kokkos::deep_copy<Space>(space, to, from);
}

}  // namespace atomicheck::race

// More special than Kokkos's own, which takes any space.
#define ATOMICHECK_COPY(SPACE)                                                                    \
  template <class To, class... ToProperties, class From, class... FromProperties>                 \
  void deep_copy(                                                                                 \
      const SPACE& space, const View<To, ToProperties...>& to,                                    \
      const View<From, FromProperties...>& from,                                                  \
      std::enable_if_t<                                                                           \
          std::is_void_v<typename ViewTraits<To, ToProperties...>::specialize> &&                 \
          std::is_void_v<typename ViewTraits<From, FromProperties...>::specialize>>* = nullptr) { \
    atomicheck::race::copy_on(space, to, from);                                                   \
  }

namespace Kokkos {
ATOMICHECK_FOR_EACH_SPACE(ATOMICHECK_COPY)
}

#undef ATOMICHECK_COPY
