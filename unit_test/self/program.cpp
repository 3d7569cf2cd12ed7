// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/self/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "atomicheck/support/arguments.hpp"

namespace atomicheck::testing {

Folder::Folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "atomicheck-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

std::string Folder::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return text.str();
}

Running::Running(std::vector<std::string> command) {
  command.insert(command.begin(), "env");
  const std::vector<char*> arguments = detail::argv_of(command);
  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (folder_ / "output").c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&pid_, "env", &files, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::runtime_error("cannot start " + command[1]);
}

Running::~Running() {
  if (finished_) return;
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Running::await(const std::string& text) const {
  siginfo_t ended{};
  while (folder_.read("output").find(text) == std::string::npos && ended.si_pid == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT);
  }
}

Finished Running::finish() {
  int status = 0;
  waitpid(pid_, &status, 0);
  finished_ = true;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), folder_.read("output")};
}

bool Running::left_a_process() const { return kill(-pid_, 0) == 0; }

}  // namespace atomicheck::testing
