// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/check_spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

namespace atomicheck::detail {
namespace {

Names names_of(const std::vector<Op>& operations) {
  Names names;
  for (const Op op : operations) add_once(names, std::string(name_of(op)));
  return names;
}

}  // namespace

Topic Topic::of(Call call) {
  const std::string name(name_of(call.op));
  if (call.form != Form::peek && call.op != Op::copy) return named(name);
  const std::string expression = "a View's " + (call.op == Op::copy ? "assign_element" : name);
  if (call.op == Op::copy) return {Kind::expression, expression, {expression, "store", "load"}};
  return {Kind::expression, expression, {expression, "load"}};
}

Topic Topic::named(const std::string& name) { return {Kind::call, name, {name}}; }

Topic Topic::order(bool by_fences, const std::vector<Op>& uses) {
  std::vector<Op> all{Op::load, Op::store};
  all.insert(all.end(), uses.begin(), uses.end());
  return {Kind::order, by_fences ? "Kokkos's fences" : "desul's memory orders", names_of(all)};
}

Topic Topic::accessor(std::string name, const std::vector<Op>& uses) {
  return {Kind::accessor, std::move(name), names_of(uses)};
}

Topic Topic::algorithm(std::string name, const std::vector<Op>& uses) {
  return {Kind::algorithm, std::move(name), names_of(uses)};
}

std::string CheckSpec::id() const {
  const std::string text = space + '/' + family + '/' + subject + '/' + call;
  if (!variant.empty()) return text + '/' + type + '/' + variant;
  return type.empty() ? text : text + '/' + type;
}

CheckSpec CheckSpec::with_variant(const std::string& further) const {
  CheckSpec spec = *this;
  spec.variant += variant.empty() || further.empty() ? further : '/' + further;
  return spec;
}

bool CheckSpec::is_basic() const {
  return is_among(family, {"values", "contention", "tearing", "neighbours"}) &&
         (variant.empty() || variant == "std_threads") && !is_expression();
}

std::string id_part(std::string_view name) {
  constexpr std::size_t longest = 200;
  constexpr std::size_t size_of_hash = 9;
  std::string part;
  bool is_in_arguments = false;
  for (const char letter : printable(name)) {
    is_in_arguments |= letter == '<';
    const bool stays = (letter & 0x80) != 0 || (letter >= '0' && letter <= '9') ||
                       ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') ||
                       (letter == ':' && !is_in_arguments);
    part += stays ? letter : '_';
  }
  if (part == name && !part.empty() && part.size() <= longest) return part;

  std::size_t end = std::min(part.size(), longest - size_of_hash);
  while (end > 0 && ((part[end] & 0xc0) == 0x80 || part[end - 1] == '_')) --end;
  std::uint32_t hash = 2166136261U;  // FNV-1a
  for (const unsigned char byte : name) hash = (hash ^ byte) * 16777619U;
  return fmt::format("{}~{:08x}", part.substr(0, end), hash);
}

}  // namespace atomicheck::detail
