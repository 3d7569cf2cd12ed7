// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "atomicheck/model/operations.hpp"

namespace atomicheck::detail {

enum class Form : std::uint8_t {
  discard,   // updates the cell and returns nothing
  fetch_op,  // returns the old value
  op_fetch,  // returns the new value
  peek,      // returns what the new value would be, and leaves the cell alone
};

struct Call {
  Op op;
  Form form;

  ATOMICHECK_PORTABLE constexpr int number() const {
    return static_cast<int>(op) << 8 | static_cast<int>(form);
  }
};

ATOMICHECK_PORTABLE constexpr bool operator==(Call a, Call b) {
  return a.op == b.op && a.form == b.form;
}

inline constexpr Call load_call{Op::load, Form::fetch_op};
inline constexpr Call store_call{Op::store, Form::discard};
inline constexpr Call exchange_call{Op::exchange, Form::fetch_op};
inline constexpr Call compare_exchange_call{Op::compare_exchange, Form::fetch_op};
// Its subject turns the reported success or failure into the value that the cell should now hold.
inline constexpr Call compare_exchange_strong_call{Op::compare_exchange, Form::op_fetch};

inline constexpr Call fetch_add_call{Op::add, Form::fetch_op};

constexpr std::string_view name_of(Op op) { return operation(op).name; }

// Where the call stands in the summary table.
constexpr const char* column_of(Call call) {
  return call.form == Form::peek ? "read" : operation(call.op).column;
}

// The name that Kokkos and desul give the call, less the prefix: "fetch_min".
std::string name_of(Call call);

}  // namespace atomicheck::detail
