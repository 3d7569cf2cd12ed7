// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/readers.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/source_lines.hpp"
#include "scan/scratch.hpp"

namespace atomicheck::detail::scan {
namespace {

void read_elf(const std::string& path, std::string_view bytes, Input& input) {
  const Elf elf(bytes);
  if (elf.machine() == EM_CUDA) return read_cuda_code(path, input);
  if (elf.machine() == EM_AMDGPU) return read_amd_code(path, "", input);
  read_host_code(path, elf, input);
  if (!elf.section(".nv_fatbin").empty() || !elf.section("__nv_relfatbin").empty())
    read_cuda_code(path, input);
  read_amd_bundles(elf.section(".hip_fatbin"), input);
  if (!elf.section(".llvm.offloading").empty() ||
      elf.has_section_starting("__CLANG_OFFLOAD_BUNDLE__"))
    input.note_unread("device code", "it is SYCL's or OpenMP's, or is not linked yet");
}

void read_path(const std::string& path, Input& input, bool is_member = false) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  const auto note_foreign_member = [&] {
    input.note_unread("members that are not ELF", "they may be bitcode for link-time optimisation");
  };
  if (is_elf(bytes)) {
    if (Elf(bytes).is_debug_file()) {
      throw InputError(path +
                       " holds only debugging information, and no code: name the program or " +
                       "library that it was split from");
    }
    read_elf(std::filesystem::absolute(path), bytes, input);  // so that no tool takes it for a flag
  } else if (is_archive(bytes)) {
    for_each_member(bytes, [&](std::string_view member) {
      is_elf(member) ? read_elf(write_temporary("member.o", member), member, input)
                     : note_foreign_member();
    });
  } else if (is_member) {
    note_foreign_member();
  } else if (is_thin_archive(bytes)) {
    for (const std::string& member : members_of_thin_archive(bytes)) {
      const std::string place = std::filesystem::path(path).parent_path() / member;
      if (std::error_code ignored; !std::filesystem::exists(place, ignored))
        throw InputError(
            fmt::format("{} is a thin archive, and its member {} is gone", path, place));
      read_path(place, input, true);
    }
  } else {
    throw InputError(path + " is not a program, a library or an object file" +
                     (bytes.starts_with("#!")
                          ? ": it is a script, so name the program that it starts"
                      : bytes.starts_with("BC\xc0\xde")
                          ? ": it is bitcode for link-time optimisation, so name the linked file"
                          : ""));
  }
}

}  // namespace

void find_source_lines(const std::string& path, const Elf& elf, const Names& addr2lines,
                       Collector& collector) {
  const std::vector<Collector::Site*> sites = collector.take_new_sites();
  const std::string tool = first_on_path(addr2lines);
  // In an object file each function starts at 0, so an address does not tell which it is.
  if (tool.empty() || !elf.is_linked()) return;
  if (elf.section(".debug_line").empty() && elf.section(".gnu_debuglink").empty()) return;
  std::vector<std::uint64_t> addresses;
  addresses.reserve(sites.size());
  for (const Collector::Site* site : sites) addresses.push_back(site->address);
  auto lines = source_lines(tool, path, addresses);
  for (Collector::Site* site : sites) site->line = lines[site->address].place;
}

void scan_file(const std::string& path, Findings& findings) {
  Input input(path, findings);
  try {
    read_path(path, input);
  } catch (const std::out_of_range&) {
    throw InputError(path + " is damaged or cut short");
  }
  input.finish();
}

}  // namespace atomicheck::detail::scan
