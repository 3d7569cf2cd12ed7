// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What is instantiated. Both the program atomicheck and atomicheck_add_checks compile this folder.

#include <map>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

// Every check of the program.
Catalog make_catalog();

// The checks of one row of the list of types.
struct ChecksOfType {
  Catalog calls;
  Catalog native;
  Catalog two_sided;
  Catalog ordered;
};

// Defined by types.cpp, which is compiled once for each of ATOMICHECK_SHARES shares of the rows.
template <int Share>
void add_share_of_types(std::map<int, ChecksOfType>& checks_by_row);

void add_pattern_checks(Catalog& catalog);
void add_library_checks(Catalog& catalog);
void add_kernel_checks(Catalog& catalog);

// The two families that take longest to compile have a source for each of these.
void add_scatter_view_checks(Catalog& catalog);
void add_atomic_view_checks(Catalog& catalog);
void add_container_checks(Catalog& catalog);
void add_reduce_by_key_checks(Catalog& catalog);
void add_constant_checks(Catalog& catalog);
void add_call_site_checks(Catalog& catalog);

// Kokkos's functions on double4, in a graph on the default space.
Launcher first_launch_of_its_file();

}  // namespace atomicheck::detail
