// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What can give wrong results, and not only slow ones.

#include <algorithm>
#include <cstdlib>

#include "atomicheck/hardware/memory_promises.hpp"
#include "scan/binary.hpp"
#include "scan/findings.hpp"

namespace atomicheck::detail::scan {
namespace {

namespace fs = std::filesystem;

// Where the loader looks before the system's folders.
Names libraries_of(const std::string& file, const Elf& elf) {
  Names paths = elf.dynamic_texts(DT_RPATH);
  if (const char* given = std::getenv("LD_LIBRARY_PATH")) paths.emplace_back(given);
  for (const std::string& path : elf.dynamic_texts(DT_RUNPATH)) paths.push_back(path);
  Names folders;
  for (const std::string& path : paths) {
    for (const std::string& folder : split_at(':', path)) {
      const bool is_relative = starts_with_any(folder, {"$ORIGIN", "${ORIGIN}"});
      folders.push_back(is_relative ? fs::canonical(file).parent_path().string() +
                                          folder.substr(folder[1] == '{' ? 9 : 7)
                                    : folder);
    }
  }
  Names libraries;
  for (const std::string& name : elf.dynamic_texts(DT_NEEDED)) {
    const auto folder = std::find_if(folders.begin(), folders.end(), [&](const std::string& one) {
      std::error_code ignored;
      return fs::is_regular_file(fs::path(one) / name, ignored);
    });
    if (folder != folders.end()) libraries.push_back(fs::canonical(fs::path(*folder) / name));
  }
  return libraries;
}

bool takes_host_locks(const std::string& file, const Findings& findings) {
  return std::any_of(findings.kernels.begin(), findings.kernels.end(), [&](const auto& kernel) {
    const auto is_lock = [](const auto& one) {
      return one.first.mechanism == Mechanism::lock && one.first.means == Means::usual;
    };
    return is_host(kernel.first.target.isa) && fs::equivalent(kernel.first.file, file) &&
           std::any_of(kernel.second.begin(), kernel.second.end(), is_lock);
  });
}

bool defines_locks(const Elf& elf, std::string_view table) {
  return std::ranges::any_of(elf.defined_symbols(table, STT_OBJECT), [](const Symbol& symbol) {
    return contains(symbol.name, "HOST_SPACE_ATOMIC_LOCKS");
  });
}

// The loader merges the tables that files export. Any other is the file's own.
void find_lock_tables(Names process, Findings& findings) {
  Names own;
  Names shared;
  for (std::size_t next = 0; next < process.size(); ++next) {
    const std::string file = process[next];
    const MappedFile mapped(file);
    if (!is_elf(mapped.bytes())) continue;
    const Elf elf(mapped.bytes());
    if (!elf.is_linked()) continue;
    for (const std::string& library : libraries_of(file, elf)) add_once(process, library);
    if (defines_locks(elf, ".dynsym")) {
      shared.push_back(fs::path(file).filename());
    } else if (defines_locks(elf, ".symtab") || takes_host_locks(file, findings)) {
      own.push_back(fs::path(file).filename());
    }
  }
  if (own.size() + (shared.empty() ? 0 : 1) < 2) return;
  add_once(findings.warnings,
           "Several lock tables are in one process, so lock-based atomics on one cell from "
           "different files lose updates. " +
               listed(own) + (own.size() == 1 ? " has its own" : " each have their own") +
               (shared.empty() ? "" : ", apart from that of " + listed(shared)) +
               ". Build with default visibility, and link the program with -rdynamic.");
}

bool is_dropped(const Target& target, const Atomic& atomic) {
  if (target.isa != Isa::amd || atomic.mechanism != Mechanism::native || !atomic.is_real ||
      atomic.means == Means::block_memory)
    return false;
  using Kind = AtomicInstruction;
  const Kind kind = atomic.operation == "add"
                        ? (atomic.bits == 64 ? Kind::double_add : Kind::float_add)
                        : (atomic.bits == 64 ? Kind::double_min_max : Kind::float_min_max);
  return promise_of({target.name, Memory::fine_pinned, Link::coherent, Scope::device, kind}).is ==
         MemoryPromise::Is::no_operation;
}

std::map<Target, Names> kernels_with(const Findings& findings,
                                     bool (*holds)(const Target&, const Atomic&)) {
  std::map<Target, Names> kernels;
  for (const auto& [kernel, atomics] : findings.kernels) {
    for (const auto& [atomic, places] : atomics) {
      if (holds(kernel.target, atomic)) add_once(kernels[kernel.target], kernel.name);
    }
  }
  return kernels;
}

void find_merged_adds(Findings& findings) {
  const auto is_merged = [](const Target& /*target*/, const Atomic& atomic) {
    return atomic.is_merged;
  };
  for (const auto& [target, names] : kernels_with(findings, is_merged)) {
    findings.warnings.push_back(
        "On " + target.name + ", one lane makes the floating adds of a whole wavefront in " +
        listed(names, 6) +
        ". Their sum rounds and overflows as no order of the calls would. Clang does that unless "
        "it gets -mllvm -amdgpu-atomic-optimizer-strategy=None.");
  }
}

void find_dropped_reals(Findings& findings) {
  for (const auto& [target, names] : kernels_with(findings, is_dropped)) {
    findings.warnings.push_back(
        "On " + target.name +
        ", native floating atomics do nothing in fine-grained memory, which hipHostMalloc, "
        "hipHostRegister and "
        "hipMallocManaged give. Keep the cells of these kernels in Kokkos's own spaces: " +
        listed(names, 6) + '.');
  }
}

}  // namespace

void find_hazards(const Names& files, Findings& findings) {
  // Each program is a process of its own, and may load any of the libraries.
  Names programs;
  Names libraries;
  for (const std::string& file : files) {
    const MappedFile mapped(file);
    add_once(is_elf(mapped.bytes()) && Elf(mapped.bytes()).is_program() ? programs : libraries,
             fs::canonical(file));
  }
  if (programs.empty()) find_lock_tables(libraries, findings);
  for (const std::string& program : programs) {
    Names process = libraries;
    process.insert(process.begin(), program);
    find_lock_tables(process, findings);
  }
  find_dropped_reals(findings);
  find_merged_adds(findings);
}

}  // namespace atomicheck::detail::scan
