// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/output/json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace atomicheck::detail {
namespace {

constexpr std::array topic_kinds{"call", "expression", "order", "accessor", "algorithm"};

template <class Spec, class Visitor>
void for_each_part(Spec& spec, const Visitor& visit) {
  visit("space", spec.space);
  visit("family", spec.family);
  visit("subject", spec.subject);
  visit("call", spec.call);
  visit("type", spec.type);
  visit("variant", spec.variant);
}

template <class Fields, class Visitor>
void for_each_optional_field(Fields& result, const Visitor& visit) {
  visit("message", result.message);
  visit("symptom", result.symptom);
  visit("defect", result.defect);
  visit("evidence", result.evidence);
  visit("histograms", result.histograms);
  visit("facts", result.facts);
}

template <class Fields, class Visitor>
void for_each_field(Fields& environment, const Visitor& visit) {
  visit("atomicheck_version", environment.atomicheck_version);
  visit("kokkos_version", environment.kokkos_version);
  visit("kokkos_devices", environment.kokkos_devices);
  visit("kokkos_options", environment.kokkos_options);
  visit("kokkos_arch", environment.kokkos_arch);
  visit("compiler", environment.compiler);
  visit("compiler_version", environment.compiler_version);
  visit("compiler_flags", environment.compiler_flags);
  visit("architecture", environment.architecture);
  visit("emulator", environment.emulator);
  visit("cpu", environment.cpu);
  visit("gpu", environment.gpu);
  visit("driver", environment.driver);
  visit("device", environment.device);
  visit("host", environment.host);
  visit("lane", environment.build_lane);
  visit("started", environment.started);
  visit("tier", environment.tier);
  visit("seed", environment.seed);
  visit("rank", environment.rank);
  visit("ranks", environment.ranks);
  visit("threads", environment.threads);
}

// Older files lack these.
template <class Fields, class Visitor>
void for_each_later_field(Fields& environment, const Visitor& visit) {
  visit("ranks_known", environment.ranks_known);
  visit("job", environment.job);
  visit("process", environment.process);
  visit("gpu_emulator", environment.gpu_emulator);
}

}  // namespace

void to_json(Json& json, const Result& result) {
  json["outcome"] = name_of(result.outcome);
  for_each_optional_field(result, [&](const char* key, const auto& field) {
    if (!field.empty()) json[key] = field;
  });
  if (result.mechanism != Mechanism::none) json["mechanism"] = name_of(result.mechanism);
  json["seconds"] = std::round(result.seconds * 1e6) / 1e6;
}

void from_json(const Json& json, Result& result) {
  result.outcome = outcome_named(json.at("outcome").get<std::string>());
  for_each_optional_field(result, [&](const char* key, auto& field) {
    if (json.contains(key)) json[key].get_to(field);
  });
  result.mechanism = mechanism_named(json.value("mechanism", ""));
  result.seconds = json.at("seconds").get<double>();
}

void to_json(Json& json, const CheckSpec& spec) {
  for_each_part(spec, [&](const char* key, const std::string& part) {
    if (!part.empty()) json[key] = part;
  });
  json["operation"] = spec.topic.operation;
  if (spec.topic == Topic::named(spec.topic.operation)) return;
  json["topic"] = topic_kinds.at(static_cast<std::size_t>(spec.topic.kind));
  json["uses"] = spec.topic.uses;
}

void from_json(const Json& json, CheckSpec& spec) {
  for_each_part(spec, [&](const char* key, std::string& part) { part = json.value(key, ""); });
  spec.topic = Topic::named(json.at("operation"));
  if (!json.contains("topic")) return;
  const auto* kind = std::ranges::find(topic_kinds, json["topic"].get<std::string>());
  if (kind == topic_kinds.end())
    throw std::invalid_argument("unknown topic " + text_of(json["topic"]));
  spec.topic.kind = static_cast<Topic::Kind>(kind - topic_kinds.begin());
  json.at("uses").get_to(spec.topic.uses);
}

void to_json(Json& json, const Environment& environment) {
  const auto write = [&](const char* key, const auto& field) { json[key] = field; };
  for_each_field(environment, write);
  for_each_later_field(environment, write);
}

void from_json(const Json& json, Environment& environment) {
  for_each_field(environment, [&](const char* key, auto& field) { json.at(key).get_to(field); });
  for_each_later_field(environment, [&](const char* key, auto& field) {
    if (json.contains(key)) json[key].get_to(field);
  });
}

}  // namespace atomicheck::detail
