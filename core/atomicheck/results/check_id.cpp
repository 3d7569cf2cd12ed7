// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/check_id.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

CheckId CheckId::parse(std::string_view text) {
  CheckId id;
  for (std::string* part : {&id.space, &id.family, &id.subject, &id.operation, &id.type}) {
    *part = text.substr(0, text.find('/'));
    text.remove_prefix(std::min(part->size() + 1, text.size()));
  }
  id.variant = text;
  return id;
}

std::string CheckId::text() const {
  const std::string text = space + '/' + family + '/' + subject + '/' + operation;
  if (!variant.empty()) return text + '/' + type + '/' + variant;
  return type.empty() ? text : text + '/' + type;
}

CheckId CheckId::with_variant(const std::string& further) const {
  CheckId id = *this;
  id.variant += variant.empty() || further.empty() ? further : '/' + further;
  return id;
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
