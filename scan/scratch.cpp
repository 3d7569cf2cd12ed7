// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/scratch.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <system_error>

#include "atomicheck/support/files.hpp"
#include "atomicheck/support/tool.hpp"

namespace atomicheck::detail::scan {
namespace {

// No handler sees SIGKILL, so a second process removes the folder once this one's pipe is closed.
volatile std::sig_atomic_t remover = 0;
volatile std::sig_atomic_t pipe_to_remover = -1;

void remove_folder_now() {
  if (remover <= 0) return;
  close(pipe_to_remover);
  waitpid(remover, nullptr, 0);
  remover = 0;
}

struct Scratch {
  TemporaryFolder folder;

  Scratch() {
    std::array<int, 2> ends{};
    remover = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (remover < 0)
      throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (remover == 0) remove_after(ends);
    setpgid(remover, remover);  // a time limit may kill the whole group
    close(ends[0]);
    pipe_to_remover = ends[1];
    setenv("TMPDIR", folder.path().c_str(), 1);  // cuobjdump has files of its own
  }
  ~Scratch() { remove_folder_now(); }

  [[noreturn]] void remove_after(const std::array<int, 2>& ends) const {
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) std::signal(signal, SIG_IGN);
    close(ends[1]);
    for (char byte = 0; read(ends[0], &byte, 1) < 0 && errno == EINTR;) {
    }
    std::error_code ignored;
    std::filesystem::remove_all(folder.path(), ignored);
    _exit(0);
  }
};

void stop(int signal) {
  const std::string_view cause =
      signal == SIGINT || signal == SIGHUP
          ? "atomicheck-scan: interrupted before all code was read\n"
          : "atomicheck-scan: stopped by a time limit or by kill before all code was read\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, cause.data(), cause.size());
  remove_folder_now();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

const std::filesystem::path& scratch_folder() {
  static const Scratch scratch;
  return scratch.folder.path();
}

std::string write_temporary(const char* name, std::string_view bytes) {
  replace_file(scratch_folder() / name, bytes);
  return scratch_folder() / name;
}

void report_stopping_signals() {
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGXCPU}) {
    if (std::signal(signal, stop) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
}

}  // namespace atomicheck::detail::scan
