// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/binary.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include "atomicheck/isa/text.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::scan {

using namespace codegen;

namespace {

std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw std::out_of_range("past the end");
  return bytes.substr(offset, size);
}

template <class T>
T read_at(std::string_view bytes, std::uint64_t offset) {
  T value{};
  std::memcpy(&value, part_of(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

template <class T>
std::vector<T> entries_of(std::string_view table) {
  std::vector<T> entries;
  for (std::size_t at = 0; at < table.size(); at += sizeof(T))
    entries.push_back(read_at<T>(table, at));
  return entries;
}

std::string_view text_at(std::string_view strings, std::uint64_t offset) {
  const std::string_view rest = strings.substr(offset);
  return rest.substr(0, rest.find('\0'));
}

constexpr std::size_t first_member = 8;
constexpr std::size_t member_header_size = 60;

std::string_view member_at(std::string_view archive, std::size_t header) {
  constexpr std::size_t place_of_size = 48;
  const auto size = number_in(without_blanks(part_of(archive, header + place_of_size, 10)));
  return part_of(archive, header + member_header_size, size.value_or(-1));
}

bool is_index_at(std::string_view archive, std::size_t header) {
  return archive.at(header) == '/' &&
         std::isdigit(static_cast<unsigned char>(archive.at(header + 1))) == 0;
}

}  // namespace

MappedFile::MappedFile(const std::string& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError("cannot read " + path + ": " + error.message());
  if (size == 0) return;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* start = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  const int cause = errno;
  if (file >= 0) close(file);
  if (start == MAP_FAILED) throw InputError("cannot read " + path + ": " + std::strerror(cause));
  mapping_.reset(start, [size](void* own) { munmap(own, size); });
  bytes_ = {static_cast<const char*>(start), size};
}

bool is_elf(std::string_view bytes) { return bytes.starts_with(ELFMAG); }
bool is_archive(std::string_view bytes) { return bytes.starts_with("!<arch>\n"); }
bool is_thin_archive(std::string_view bytes) { return bytes.starts_with("!<thin>\n"); }

Elf::Elf(std::string_view bytes) : bytes_(bytes), header_(read_at<Elf64_Ehdr>(bytes, 0)) {
  if (!is_readable() || header_.e_shoff == 0) return;
  // Numbers that are too large for the header stand in the first section's.
  const auto first = read_at<Elf64_Shdr>(bytes, header_.e_shoff);
  for (std::uint64_t index = 0; index < (header_.e_shnum != 0 ? header_.e_shnum : first.sh_size);
       ++index)
    sections_.push_back(read_at<Elf64_Shdr>(bytes, header_.e_shoff + index * sizeof first));

  // As linkers write it: a version, three encodings, a pointer, a count, and pairs of offsets.
  constexpr std::size_t table_start = 12;
  const Elf64_Shdr* unwind = header_of(".eh_frame_hdr");
  if (unwind == nullptr || !content_of(*unwind).starts_with("\x01\x1b\x03\x3b")) return;
  for (const auto& pair :
       entries_of<std::array<std::int32_t, 2>>(content_of(*unwind).substr(table_start)))
    function_starts_.push_back(unwind->sh_addr + pair[0]);
}

bool Elf::is_readable() const {
  return header_.e_ident[EI_CLASS] == ELFCLASS64 && header_.e_ident[EI_DATA] == ELFDATA2LSB;
}

std::string_view Elf::content_of(const Elf64_Shdr& header) const {
  return header.sh_type == SHT_NOBITS ? "" : part_of(bytes_, header.sh_offset, header.sh_size);
}

const Elf64_Shdr* Elf::header_of(std::string_view name, bool is_start) const {
  if (sections_.empty()) return nullptr;
  const std::string_view names = content_of(
      sections_.at(header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : sections_[0].sh_link));
  const auto found = std::find_if(sections_.begin(), sections_.end(), [&](const Elf64_Shdr& one) {
    return text_at(names, one.sh_name).substr(0, is_start ? name.size() : std::string_view::npos) ==
           name;
  });
  return found == sections_.end() ? nullptr : &*found;
}

std::string_view Elf::section(std::string_view name) const {
  const Elf64_Shdr* header = header_of(name);
  return header == nullptr ? "" : content_of(*header);
}

bool Elf::has_code() const {
  return std::ranges::any_of(sections_, [](const Elf64_Shdr& section) {
    return (section.sh_flags & SHF_EXECINSTR) != 0 && section.sh_size > 0;
  });
}

bool Elf::is_debug_file() const {
  const Elf64_Shdr* text = header_of(".text");
  return text != nullptr ? text->sh_type == SHT_NOBITS : header_of(".debug_info.dwo") != nullptr;
}

bool Elf::starts_function(std::uint64_t address) const {
  return std::ranges::binary_search(function_starts_, address);
}

std::vector<Symbol> Elf::defined_symbols(std::string_view table, int type) const {
  std::vector<Symbol> symbols;
  const Elf64_Shdr* header = header_of(table);
  if (header == nullptr) return symbols;
  const std::string_view names = content_of(sections_.at(header->sh_link));
  for (const Elf64_Sym& symbol : entries_of<Elf64_Sym>(content_of(*header))) {
    if (ELF64_ST_TYPE(symbol.st_info) == type && symbol.st_shndx != SHN_UNDEF)
      symbols.push_back({up_to(text_at(names, symbol.st_name), "@"), symbol});
  }
  return symbols;
}

SymbolsByAddress Elf::import_slots() const {
  SymbolsByAddress slots;
  const std::vector<Elf64_Sym> symbols = entries_of<Elf64_Sym>(section(".dynsym"));
  const std::string_view names = section(".dynstr");
  for (const std::string_view table : {section(".rela.plt"), section(".rela.dyn")}) {
    for (const Elf64_Rela& relocation : entries_of<Elf64_Rela>(table)) {
      const std::uint64_t index = ELF64_R_SYM(relocation.r_info);
      if (index != 0 && ELF64_ST_TYPE(symbols.at(index).st_info) != STT_OBJECT)
        slots[relocation.r_offset] = text_at(names, symbols[index].st_name);
    }
  }
  return slots;
}

std::vector<std::string> Elf::dynamic_texts(std::int64_t tag) const {
  std::vector<std::string> texts;
  for (const Elf64_Dyn& entry : entries_of<Elf64_Dyn>(section(".dynamic"))) {
    if (entry.d_tag == tag) texts.emplace_back(text_at(section(".dynstr"), entry.d_un.d_val));
  }
  return texts;
}

void for_each_member(std::string_view archive, const std::function<void(std::string_view)>& visit) {
  for (std::size_t at = first_member; at < archive.size();) {
    const std::string_view member = member_at(archive, at);
    if (!is_index_at(archive, at)) visit(member);
    at += member_header_size + member.size() + member.size() % 2;
  }
}

// Each member is named "/OFFSET", by its line in the index "//".
std::vector<std::string> members_of_thin_archive(std::string_view archive) {
  std::vector<std::string> members;
  std::string_view paths;
  for (std::size_t at = first_member; at < archive.size(); at += member_header_size) {
    const std::string_view name = without_blanks(part_of(archive, at, 16));
    if (is_index_at(archive, at)) {
      const std::string_view index = member_at(archive, at);
      if (name == "//") paths = index;
      at += index.size() + index.size() % 2;
    } else {
      // After a colon is the place in an archive that is itself a member.
      const auto offset = number_in(up_to(up_to(name.substr(1), ":"), " "));
      add_once(members, std::string(up_to(paths.substr(offset.value_or(-1)), "/\n")));
    }
  }
  return members;
}

// "Clang Offload Bundler" describes both forms. Each source file leaves a bundle of its own.
void for_each_code_object(std::string_view section,
                          const std::function<void(const std::string&, std::string_view)>& visit) {
  constexpr std::string_view magic = "__CLANG_OFFLOAD_BUNDLE__";
  while (!section.empty()) {
    std::uint64_t end = 0;
    if (section.starts_with(magic)) {
      std::uint64_t at = magic.size() + 8;
      for (auto left = read_at<std::uint64_t>(section, magic.size()); left > 0; --left) {
        const auto offset = read_at<std::uint64_t>(section, at);
        const std::string_view code =
            part_of(section, offset, read_at<std::uint64_t>(section, at + 8));
        const std::string_view id =
            part_of(section, at + 24, read_at<std::uint64_t>(section, at + 16));
        if (!code.empty()) visit(std::string(after(id, "--")), code);
        at += 24 + id.size();
        end = std::max(end, offset + code.size());
      }
    } else if (section.starts_with("CCOB")) {
      const int version = read_at<std::uint16_t>(section, 4);
      end = version == 1   ? section.size()
            : version == 2 ? read_at<std::uint32_t>(section, 8)
                           : read_at<std::uint64_t>(section, 8);
      visit("", part_of(section, 0, end));
    }
    if (end == 0) throw std::out_of_range("not a bundle");
    section.remove_prefix(
        std::min<std::uint64_t>(section.find_first_not_of('\0', end), section.size()));
  }
}

}  // namespace atomicheck::detail::scan
