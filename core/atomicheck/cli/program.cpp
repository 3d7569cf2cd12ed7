// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/cli/program.hpp"

#include <csignal>
#include <cstdio>
#include <new>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

std::string cause_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? out_of_memory : error.what();
}

int exit_code_of(const char* program, const std::function<int()>& body) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails as any other does
  int code = exit_nothing_ran;
  try {
    code = body();
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s: %s\n", program, printable(cause_of(error)).c_str());
    if (dynamic_cast<const InputError*>(&error) != nullptr) code = exit_usage;
  }
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return code;
  std::fprintf(stderr, "%s: cannot write to standard output\n", program);
  return exit_usage;
}

}  // namespace atomicheck::detail
