// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/subject/api_call.hpp"

#include <algorithm>

namespace atomicheck::detail {

const ApiCall* SubjectModel::find(Call call) const {
  const auto found = std::find_if(api.begin(), api.end(), [&](const ApiCall& candidate) {
    return candidate.call == call && candidate.skip_reason.empty();
  });
  return found == api.end() ? nullptr : &*found;
}

ApiCall function_call(Call call, const std::string& prefix, const std::string& tail) {
  const std::string arguments = call.op == Op::compare_exchange ? ", $2, $1"
                                : takes_operand(call.op)        ? ", $1"
                                                                : "";
  return {call, name_of(call), prefix + name_of(call) + "(&cell" + arguments + tail + ")", {}};
}

}  // namespace atomicheck::detail
