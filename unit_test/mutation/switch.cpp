// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/mutation/switch.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace mutation {

int chosen = 0;
alignas(most_probes) volatile char reached[most_probes];

namespace {

// MUTANT is the number of the mutant. The probes lie in the file MUTATION_PROBES, so that those
// of a child process count too.
[[gnu::constructor]] void read_environment() {
  if (const char* number = std::getenv("MUTANT")) chosen = std::atoi(number);
  const char* path = std::getenv("MUTATION_PROBES");
  if (path == nullptr) return;
  const int file = open(path, O_RDWR | O_CREAT, 0644);
  if (file < 0 || ftruncate(file, most_probes) != 0 ||
      mmap(const_cast<char*>(reached), most_probes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
           file, 0) == MAP_FAILED) {
    std::perror(path);
    std::exit(2);
  }
  close(file);
}

}  // namespace
}  // namespace mutation
