// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A device's thread can tell that its launch has three dimensions. This overload makes Kokkos
// keep that for a host's, so that a planted fault can depend on it there too.

#include <Kokkos_Core.hpp>
#include <string>

#include "atomicheck/backend/backend.hpp"

namespace atomicheck::detail::planted {

inline bool host_launch_has_three_dimensions = false;

KOKKOS_INLINE_FUNCTION bool is_in_three_dimensional_launch() {
  KOKKOS_IF_ON_HOST((return host_launch_has_three_dimensions;))
  KOKKOS_IF_ON_DEVICE((return DeviceBackend::Warp::is_in_three_dimensional_block();))
}

}  // namespace atomicheck::detail::planted

namespace Kokkos {

template <class Functor, class... Properties>
void parallel_for(const char* label, const MDRangePolicy<Properties...>& policy,
                  const Functor& functor) {
  atomicheck::detail::planted::host_launch_has_three_dimensions =
      MDRangePolicy<Properties...>::rank == 3;
  parallel_for(std::string(label), policy, functor);
  atomicheck::detail::planted::host_launch_has_three_dimensions = false;
}

}  // namespace Kokkos
