// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/suite/libraries/device_library.hpp"

#include "atomicheck/engine/kernel/two_sided_launchers.hpp"

namespace atomicheck::detail {
namespace {

// A type of this library's own, so that its kernels are never taken for the other's.
struct OwnAdd : AddInLibrary {};

}  // namespace

void ATOMICHECK_LIBRARY_LAUNCH(const DefaultExecution& instance, int side,
                               const LaunchArguments& arguments) {
  arguments.subject.as<AddInLibrary>().type == LibraryType::integer
      ? launch_side<OwnAdd, int>(instance, side, arguments)
      : launch_side<OwnAdd, Record<double, 4>>(instance, side, arguments);
}

}  // namespace atomicheck::detail
