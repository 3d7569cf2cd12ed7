// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/reader/former_id.hpp"

namespace atomicheck::detail {
namespace {

std::string former_part(std::string_view part, bool is_of_scan) {
  part = part.substr(0, part.find('~'));
  if (const std::size_t scope = part.rfind("::"); scope != std::string_view::npos && !is_of_scan)
    part.remove_prefix(scope + 2);
  std::string former;
  for (const char letter : part) {
    const bool stays = (letter & 0x80) == 0 && letter != ':' && letter != '_';
    if (stays || !is_of_scan || !former.ends_with('_')) former += stays ? letter : '_';
  }
  return former.substr(0, former.find_last_not_of('_') + 1);
}

}  // namespace

std::string former_id(const Run& run, const std::string& id) {
  if (!run.has_users_names()) return id;
  CheckId parts = CheckId::parse(id);
  if (run.suite == Suite::scan) {
    parts.subject = former_part(parts.subject, true);
  } else {
    parts.operation = former_part(parts.operation, false);
    parts.type = former_part(parts.type, false);
  }
  return parts.text();
}

}  // namespace atomicheck::detail
