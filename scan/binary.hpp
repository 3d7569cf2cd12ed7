// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The containers that code comes in: ELF files, archives of them, and clang's offload bundles.

#include <elf.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace atomicheck::detail::scan {

// Only the pages that are read take memory. Throws an InputError.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
};

bool is_elf(std::string_view bytes);
bool is_archive(std::string_view bytes);
// It holds only the paths of its members.
bool is_thin_archive(std::string_view bytes);

using SymbolsByAddress = std::map<std::uint64_t, std::string>;

struct Symbol {
  std::string_view name;
  Elf64_Sym entry;
};

// All of these throw a std::out_of_range if the file is cut short or damaged.

class Elf {
 public:
  explicit Elf(std::string_view bytes);

  int machine() const { return header_.e_machine; }
  // Whether it has 64 bits and the least significant byte first. Otherwise it shows no sections.
  bool is_readable() const;
  bool is_linked() const { return header_.e_type != ET_REL; }
  bool is_program() const { return !section(".interp").empty() || header_.e_type == ET_EXEC; }
  // Empty if it has none such.
  std::string_view section(std::string_view name) const;
  std::uint64_t address_of(std::string_view section) const { return header_of(section)->sh_addr; }
  bool has_code() const;
  // Whether it is what "objcopy --only-keep-debug" or -gsplit-dwarf leaves.
  bool is_debug_file() const;
  bool has_section_starting(std::string_view name) const {
    return header_of(name, true) != nullptr;
  }

  // Whether a function starts there, by the table for unwinding, which stripping leaves.
  bool starts_function(std::uint64_t address) const;
  bool has_unwind_table() const { return !function_starts_.empty(); }
  bool is_stripped() const { return section(".symtab").empty(); }
  // `table` is ".symtab" or ".dynsym", and `type` such as STT_FUNC.
  std::vector<Symbol> defined_symbols(std::string_view table, int type) const;
  // The places where the loader puts the addresses of other files' symbols.
  SymbolsByAddress import_slots() const;
  // The texts of the dynamic section with that tag, such as DT_NEEDED.
  std::vector<std::string> dynamic_texts(std::int64_t tag) const;

 private:
  const Elf64_Shdr* header_of(std::string_view name, bool is_start = false) const;
  std::string_view content_of(const Elf64_Shdr& header) const;

  std::string_view bytes_;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Shdr> sections_;
  std::vector<std::uint64_t> function_starts_;
};

void for_each_member(std::string_view archive, const std::function<void(std::string_view)>& visit);

// As the archive has them: relative to its folder, or absolute.
std::vector<std::string> members_of_thin_archive(std::string_view archive);

// The code objects in a section .hip_fatbin. A compressed bundle is handed over whole, with no
// target.
void for_each_code_object(
    std::string_view section,
    const std::function<void(const std::string& target, std::string_view)>& visit);

}  // namespace atomicheck::detail::scan
