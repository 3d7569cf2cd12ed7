// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/support/mappings.hpp"

#include <sys/mman.h>

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace atomicheck::detail {

std::vector<Mapping> own_mappings() {
  std::vector<Mapping> all;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    Mapping mapping;
    char dash = 0;
    std::string rights;
    std::string unused;
    std::string inode;
    std::istringstream(line) >> std::hex >> mapping.start >> dash >> mapping.end >> rights >>
        unused >> unused >> inode;
    mapping.is_writable = rights.starts_with("rw");
    mapping.is_shared = rights.ends_with('s');
    mapping.has_file = inode != "0";
    all.push_back(mapping);
  }
  if (all.empty()) throw std::runtime_error("atomicheck: cannot read /proc/self/maps");
  return all;
}

void protect_shared_memory() {
  for (const Mapping& mapping : own_mappings()) {
    if (mapping.is_shared && mapping.is_writable)
      mprotect(pointer_to(mapping.start), mapping.end - mapping.start, PROT_READ);
  }
}

}  // namespace atomicheck::detail
