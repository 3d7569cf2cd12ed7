// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "atomicheck/results/check_spec.hpp"
#include "atomicheck/results/environment.hpp"
#include "atomicheck/results/result.hpp"

namespace atomicheck::detail {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const Result& result);
void from_json(const Json& json, Result& result);
void to_json(Json& json, const CheckSpec& spec);
void from_json(const Json& json, CheckSpec& spec);
void to_json(Json& json, const Environment& environment);
void from_json(const Json& json, Environment& environment);

// On one line. A crashed worker's last words need not be UTF-8.
inline std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace atomicheck::detail
