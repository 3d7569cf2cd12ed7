// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/support/source_lines.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "atomicheck/support/text.hpp"
#include "atomicheck/support/tool.hpp"

namespace atomicheck::detail {

std::string cxx_name(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name == nullptr ? "" : name.get();
}

bool is_users_line(std::string_view place) {
  // A folder of the user's may be named so too.
  const std::string_view file = place.substr(place.rfind('/') + 1);
  if (file.starts_with("Kokkos_") || file.starts_with("KokkosExp_")) return false;
  return !place.ends_with(":0") &&
         !contains_any(place,
                       {"??", ":?", "/desul/", "/mdspan/", "/__p0009_bits/", "/include/c++/",
                        "/include/hip/", "/include/crt/", "_functions.hpp", "/atomicheck/backend/",
                        "/atomicheck/detail/", "/atomicheck/user/", "/atomicheck/race_check/"});
}

std::map<std::uint64_t, std::vector<SourceLine>> inlined_lines(
    const std::string& addr2line, const std::string& file,
    const std::vector<std::uint64_t>& addresses) {
  constexpr std::size_t most_arguments = 20'000;
  std::map<std::uint64_t, std::vector<SourceLine>> lines;
  for (std::size_t next = 0; next < addresses.size();) {
    Command command{addr2line,   "--addresses", "--functions",
                    "--inlines", "--demangle",  "--exe=" + file};
    while (next < addresses.size() && command.size() < most_arguments)
      command.push_back(fmt::format("{:#x}", addresses[next++]));
    // After each address come a function and its place in turn, from the innermost.
    std::uint64_t address = 0;
    std::string function;
    run_tool(command, [&](std::string_view line) {
      if (line.starts_with("0x")) {
        address = std::stoull(std::string(line), nullptr, 16);
      } else if (function.empty()) {
        function = line;
      } else {
        const std::string_view place = line.substr(0, line.find(" (discriminator"));
        lines[address].push_back({function, std::string(place)});
        function.clear();
      }
    });
  }
  return lines;
}

std::map<std::uint64_t, SourceLine> source_lines(const std::string& addr2line,
                                                 const std::string& file,
                                                 const std::vector<std::uint64_t>& addresses) {
  std::map<std::uint64_t, SourceLine> lines;
  for (const auto& [address, inlined] : inlined_lines(addr2line, file, addresses)) {
    const auto own = std::ranges::find_if(inlined, is_users_line, &SourceLine::place);
    if (own != inlined.end()) lines[address] = *own;
  }
  return lines;
}

}  // namespace atomicheck::detail
