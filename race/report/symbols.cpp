// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/symbols.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>
#include <map>
#include <optional>

#include "atomicheck/support/text.hpp"
#include "atomicheck/support/tool.hpp"
#include "race/launch/launch.hpp"

namespace atomicheck::race {
namespace {

struct Place {
  std::string file;
  std::uint64_t offset;
};

auto& known_lines = *new std::map<Address, std::vector<detail::SourceLine>>;

const link_map* module_at(Address code) {
  Dl_info unused;
  void* module = nullptr;
  dladdr1(pointer_to(code), &unused, &module, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(module);
}

// Of the call that returns there. Nothing for the checker's own code.
std::optional<Place> place_of(Address code) {
  const link_map* const module = module_at(code);
  if (module == nullptr || module == module_at(reinterpret_cast<Address>(&module_at)))
    return std::nullopt;
  std::error_code ignored;
  return Place{*module->l_name != '\0'
                   ? module->l_name
                   : std::filesystem::read_symlink("/proc/self/exe", ignored).string(),
               code - 1 - module->l_addr};
}

}  // namespace

void look_up(const std::vector<SiteId>& sites) {
  std::map<std::string, std::map<std::uint64_t, Address>> by_file;
  for (const SiteId id : sites) {
    for (const Address code : site(id).stack) {
      if (!known_lines.try_emplace(code).second) continue;
      const std::optional<Place> place = place_of(code);
      // The C library starts each program, and its lines take long to read.
      if (place && !detail::contains(place->file, "/libc.so"))
        by_file[place->file][place->offset] = code;
    }
  }
  if (by_file.empty()) return;
  const std::string addr2line = build.compiler.name == std::string_view("Clang")
                                    ? detail::first_on_path({"llvm-addr2line", "addr2line"})
                                    : detail::first_on_path({"addr2line", "llvm-addr2line"});
  if (addr2line.empty()) return;
  for (const auto& [file, codes] : by_file) {
    std::vector<std::uint64_t> offsets;
    for (const auto& [offset, code] : codes) offsets.push_back(offset);
    for (auto& [offset, lines] : detail::inlined_lines(addr2line, file, offsets)) {
      if (codes.contains(offset)) known_lines[codes.at(offset)] = std::move(lines);
    }
  }
}

std::vector<detail::SourceLine> frames_of(SiteId id) {
  look_up({id});
  std::vector<detail::SourceLine> frames;
  for (const Address code : site(id).stack)
    frames.insert(frames.end(), known_lines[code].begin(), known_lines[code].end());
  return frames;
}

std::string users_line(SiteId id) {
  for (const detail::SourceLine& frame : frames_of(id)) {
    if (detail::is_users_line(frame.place)) return frame.place;
  }
  return {};
}

std::string address_text(SiteId id) {
  for (const Address code : site(id).stack) {
    if (const std::optional<Place> place = place_of(code))
      return fmt::format("{}+{:#x}", std::filesystem::path(place->file).filename().string(),
                         place->offset);
  }
  return "an unknown place";
}

std::vector<std::string> template_arguments(std::string_view text) {
  std::vector<std::string> arguments;
  int depth = 0;
  for (std::size_t start = 0, at = 0; at < text.size() && depth >= 0; ++at) {
    depth += text[at] == '<' ? 1 : text[at] == '>' ? -1 : 0;
    if (depth < 0 || (depth == 0 && text[at] == ',')) {
      arguments.emplace_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  return arguments;
}

}  // namespace atomicheck::race
