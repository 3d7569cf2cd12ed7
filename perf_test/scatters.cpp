// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Instantiates the kernels that scatter.

#include "atomicheck/bench/scatter_rows.hpp"

namespace atomicheck::detail::bench {

void add_scatters(Rows& rows) {
  for_each_space([&]<class Execution>(std::type_identity<Execution>) {
    // Serial beside a parallel space would only cost compile time.
    if constexpr (!is_serial<Execution> || std::is_same_v<Execution, DefaultExecution>) {
      add_scatter_rows<Execution, Forces>(rows);
      add_scatter_rows<Execution, Deposit>(rows);
      add_scatter_rows<Execution, Assembly>(rows);
    }
  });
}

}  // namespace atomicheck::detail::bench
