// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/spin_time.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "atomicheck/engine/space/cores.hpp"
#include "atomicheck/support/arguments.hpp"

namespace atomicheck::detail {

bool shorten_spin_time() {
  if (std::getenv("OMP_WAIT_POLICY") != nullptr || std::getenv("GOMP_SPINCOUNT") != nullptr)
    return false;
  setenv("GOMP_SPINCOUNT", "10000", 0);  // turns of 20 to 50 ns
  setenv("KMP_BLOCKTIME", "1", 0);       // LLVM's runtime, in milliseconds
  return true;
}

std::vector<std::string> own_command() {
  std::vector<std::string> words;
  std::ifstream file("/proc/self/cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

std::string own_program() {
  std::error_code absent;
  return std::filesystem::read_symlink("/proc/self/exe", absent);
}

void start_anew(const std::string& program, const std::vector<std::string>& command) {
  if (command.empty()) return;
  const cpu_set_t cores = allowed_cores();
  sched_setaffinity(0, sizeof cores, &cores);
  execvp(program.c_str(), argv_of(command).data());
}

}  // namespace atomicheck::detail
