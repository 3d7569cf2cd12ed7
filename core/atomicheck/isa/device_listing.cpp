// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <set>

#include "atomicheck/isa/listing.hpp"
#include "atomicheck/isa/text.hpp"

namespace atomicheck::detail::codegen {
namespace {

std::string symbol_in(std::string_view line) {
  return std::string(up_to_any(line.substr(std::min(line.find("_Z"), line.size())), "(:@,; "));
}

bool starts_function(std::string_view line, bool is_ptx) {
  if (!is_ptx) return line.starts_with("_Z") && contains(line, ":");
  return line.starts_with('.') && contains_any(line, {".entry ", ".func "});
}

}  // namespace

std::map<std::string, DeviceFunction> read_assembly(std::string_view text,
                                                    const std::string& architecture) {
  const bool is_ptx = architecture.starts_with("sm_");
  std::map<std::string, DeviceFunction> functions;
  std::map<std::string, std::set<std::string>> mentions;
  std::string current;
  std::ptrdiff_t depth = 0;  // inline PTX has braces of its own
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::string_view code = without_blanks(up_to(up_to(line, "//"), ";"));
    depth += std::count(line.begin(), line.end(), '{') - std::count(line.begin(), line.end(), '}');
    if (starts_function(line, is_ptx)) {
      current = symbol_in(line);
      functions[current].is_ptx = is_ptx;
    } else if (is_ptx ? line.starts_with('}') && depth == 0 : line.starts_with(".Lfunc_end")) {
      current.clear();
    } else if (!current.empty() && !code.empty()) {
      DeviceFunction& function = functions[current];
      function.takes_lock |= contains(line, lock_table);
      mentions[current].insert(symbol_in(line));
      const bool is_directive = code.starts_with('.') && !code.ends_with(':');
      if (!is_directive)
        function.instructions.push_back(is_ptx ? read_ptx(code) : read_amd(code, architecture));
    }
  }

  // What a kernel calls counts as its own, with the paths through it left out.
  for (auto& [name, function] : functions) {
    for (const std::string& mentioned : mentions[name]) {
      const auto callee = functions.find(mentioned);
      if (callee == functions.end() || mentioned == name) continue;
      function.takes_lock |= callee->second.takes_lock;
      function.is_ptx = false;
      const std::vector<Instruction>& more = callee->second.instructions;
      function.instructions.insert(function.instructions.end(), more.begin(), more.end());
    }
  }
  return functions;
}

}  // namespace atomicheck::detail::codegen
