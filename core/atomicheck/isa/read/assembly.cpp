// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/assembly.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

namespace atomicheck::detail::codegen {
namespace {

std::vector<std::string> words_of(std::string line, bool is_ptx) {
  line.erase(std::min(line.find(is_ptx ? "//" : ";"), line.size()));
  std::replace_if(
      line.begin(), line.end(), [](char c) { return c == ',' || c == ';'; }, ' ');
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::string symbol_in(const std::string& line) {
  const std::size_t start = line.find("_Z");
  if (start == std::string::npos) return {};
  return line.substr(start, line.find_first_of("(:@,; ", start) - start);
}

bool starts_function(const std::string& line, bool is_ptx) {
  if (!is_ptx) return line.starts_with("_Z") && line.find(':') != std::string::npos;
  return line.starts_with('.') &&
         (line.find(".entry ") != std::string::npos || line.find(".func ") != std::string::npos);
}

}  // namespace

std::map<std::string, Function> read_assembly(std::string_view text,
                                              const std::string& architecture) {
  const bool is_ptx = architecture.starts_with("sm_");
  std::map<std::string, Function> functions;
  std::map<std::string, std::set<std::string>> mentions;
  std::string current;
  std::ptrdiff_t depth = 0;  // inline PTX has braces of its own
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    depth += std::count(line.begin(), line.end(), '{') - std::count(line.begin(), line.end(), '}');
    if (starts_function(line, is_ptx)) {
      current = symbol_in(line);
      functions[current].is_ptx = is_ptx;
    } else if (is_ptx ? line.starts_with('}') && depth == 0 : line.starts_with(".Lfunc_end")) {
      current.clear();
    } else if (const auto words = words_of(line, is_ptx); !current.empty() && !words.empty()) {
      Function& function = functions[current];
      function.takes_lock |= line.find("SPACE_ATOMIC_LOCKS") != std::string::npos;
      mentions[current].insert(symbol_in(line));
      Instruction instruction = is_ptx ? read_ptx(words) : read_amd(words, architecture);
      instruction.text = words.front();
      function.instructions.push_back(std::move(instruction));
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
