// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>

namespace atomicheck::detail::scan {
namespace {

SymbolsByAddress imported_functions(const Elf& elf) {
  SymbolsByAddress functions = elf.import_slots();
  if (elf.machine() != EM_X86_64) return functions;
  // A stub jumps through its slot, after an endbr64 and a prefix if it has those.
  for (const char* section : {".plt", ".plt.sec", ".plt.got"}) {
    const std::string_view stubs = elf.section(section);
    for (std::size_t start = 0; start < stubs.size(); start += 8) {
      std::string_view code = stubs.substr(start);
      for (const std::string_view lead : {"\xf3\x0f\x1e\xfa", "\xf2"})
        code.remove_prefix(code.starts_with(lead) ? lead.size() : 0);
      if (code.size() < 6 || !code.starts_with("\xff\x25")) continue;
      std::int32_t distance = 0;
      std::memcpy(&distance, &code[2], sizeof distance);
      const std::uint64_t base = elf.address_of(section);
      const auto slot = functions.find(base + (code.data() - stubs.data()) + 6 + distance);
      if (slot != functions.end()) functions.emplace(base + start, slot->second);
    }
  }
  return functions;
}

// After "Debugging Information in Separate Files" of GDB's manual.
std::optional<MappedFile> find_debug_file(const std::string& path, const Elf& elf) {
  namespace fs = std::filesystem;
  constexpr const char* id_section = ".note.gnu.build-id";
  constexpr std::size_t start_of_id = 16;
  if (!elf.is_stripped()) return {};
  std::vector<fs::path> places;
  if (const std::string_view link = elf.section(".gnu_debuglink"); !link.empty()) {
    const fs::path name = link.substr(0, link.find('\0'));
    const fs::path folder = fs::canonical(path).parent_path();
    places = {folder / name, folder / ".debug" / name,
              "/usr/lib/debug" / folder.relative_path() / name};
  }
  const std::string_view note = elf.section(id_section);
  if (note.size() > start_of_id) {
    std::string id;
    for (const unsigned char byte : note.substr(start_of_id)) id += fmt::format("{:02x}", byte);
    places.emplace_back("/usr/lib/debug/.build-id/" + id.insert(2, "/") + ".debug");
  }
  for (const fs::path& place : places) {
    std::error_code ignored;
    if (!fs::is_regular_file(place, ignored)) continue;
    MappedFile file(place);
    if (!is_elf(file.bytes())) continue;
    const Elf debug(file.bytes());
    if (debug.section(id_section) == note && !debug.is_stripped()) return file;
  }
  return {};
}

// Of a function's names, GNU's objdump prefers a global one, and then the first in the alphabet.
void add_functions(const Elf& elf, bool with_addresses, HostSymbols& symbols) {
  std::vector<Symbol> functions =
      elf.defined_symbols(elf.is_stripped() ? ".dynsym" : ".symtab", STT_FUNC);
  std::erase_if(functions, [](const Symbol& one) { return one.entry.st_shndx == SHN_XINDEX; });
  const auto place = [](const Symbol& one) {
    return std::pair(one.entry.st_shndx, one.entry.st_value);
  };
  std::ranges::sort(functions, {}, [&](const Symbol& one) {
    const int binding = ELF64_ST_BIND(one.entry.st_info);
    return std::tuple(place(one), binding == STB_LOCAL, binding != STB_GLOBAL, one.name);
  });
  const Symbol* first = nullptr;
  for (const Symbol& function : functions) {
    if (first != nullptr && place(*first) == place(function)) {
      symbols.aliases.emplace(function.name, first->name);
    } else {
      first = &function;
      if (with_addresses) symbols.functions.emplace(function.entry.st_value, function.name);
    }
  }
}

}  // namespace

std::string_view HostSymbols::at(std::uint64_t address) const {
  for (const SymbolsByAddress* names : {&imports, &functions, &outline_atomics}) {
    if (const auto found = names->find(address); found != names->end()) return found->second;
  }
  return {};
}

std::string_view HostSymbols::main_name(std::string_view symbol) const {
  const auto found = aliases.find(symbol);
  return found == aliases.end() ? symbol : found->second;
}

HostSymbols read_symbols(const std::string& path, const Elf& elf) {
  HostSymbols symbols;
  if (elf.is_linked()) symbols.imports = imported_functions(elf);
  const std::optional<MappedFile> debug_file = find_debug_file(path, elf);
  add_functions(debug_file ? Elf(debug_file->bytes()) : elf, debug_file.has_value(), symbols);
  return symbols;
}

}  // namespace atomicheck::detail::scan
