// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/model/call.hpp"

namespace atomicheck::detail {

std::string name_of(Call call) {
  if (call == compare_exchange_strong_call) return "compare_exchange_strong";
  std::string name(name_of(call.op));
  if (!is_update(call.op)) return name;
  if (call.form == Form::fetch_op) return "fetch_" + name;
  return call.form == Form::op_fetch ? name + "_fetch" : name;
}

}  // namespace atomicheck::detail
