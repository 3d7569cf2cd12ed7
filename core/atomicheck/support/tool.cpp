// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/support/tool.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "atomicheck/support/arguments.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

std::string temporary_pattern() {
  const char* folder = std::getenv("TMPDIR");
  return std::filesystem::absolute(folder != nullptr && *folder != 0 ? folder : "/tmp") /
         "atomicheck-XXXXXX";
}

[[noreturn]] void refuse_temporary(const std::string& path) {
  throw InputError("cannot create " + path + ": " + std::strerror(errno) + "; set TMPDIR");
}

std::string path_of(const std::string& program) {
  if (program.find('/') != std::string::npos) return std::filesystem::absolute(program);
  const char* folders = std::getenv("PATH");
  for (const std::string& folder : split_at(':', folders != nullptr ? folders : "")) {
    const auto path = std::filesystem::absolute(std::filesystem::path(folder) / program);
    std::error_code ignored;
    if (is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

// Closing the pipe ends a tool that is still writing.
struct Started {
  pid_t pid = 0;
  int output = -1;

  int finish() {
    int status = 0;
    if (output >= 0) close(std::exchange(output, -1));
    while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    pid = 0;
    return status;
  }
  ~Started() { finish(); }
};

// Returns an errno.
int start(const std::string& path, const Command& command, const std::filesystem::path& folder,
          int errors, Started& started) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return errno;
  started.output = ends[0];
  fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error =
      posix_spawn(&started.pid, path.c_str(), &actions, nullptr, argv_of(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) started.pid = 0;
  return error;
}

void read_lines(int input, const std::function<void(std::string_view)>& on_line) {
  std::vector<char> buffer(std::size_t{1} << 16);
  std::size_t held = 0;
  for (;;) {
    if (held == buffer.size()) buffer.resize(2 * held);
    const ssize_t got = read(input, buffer.data() + held, buffer.size() - held);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) break;
    std::string_view rest(buffer.data(), held + got);
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;) {
      on_line(rest.substr(0, end));
      rest.remove_prefix(end + 1);
    }
    held = rest.size();
    std::memmove(buffer.data(), rest.data(), held);
  }
  if (held > 0) on_line({buffer.data(), held});
}

}  // namespace

std::string first_on_path(const std::vector<std::string>& programs) {
  for (const std::string& program : programs) {
    if (!path_of(program).empty()) return program;
  }
  return {};
}

std::string run_tool(const Command& command, const std::function<void(std::string_view)>& on_line,
                     const std::filesystem::path& folder) {
  const std::string& program = command.front();
  const std::string path = path_of(program);
  if (path.empty()) return program + " is not on PATH";
  const TemporaryFile errors = temporary_file();
  Started started;
  if (const int error = start(path, command, folder, fileno(errors.get()), started); error != 0)
    return "cannot start " + path + ": " + std::strerror(error);
  read_lines(started.output, on_line);
  const int status = started.finish();
  if (status == 0) return {};
  if (WIFSIGNALED(status))
    return program + " ended with signal " + std::to_string(WTERMSIG(status));
  std::string said(300, ' ');
  if (std::fseek(errors.get(), 0, SEEK_SET) != 0) return program + " failed";
  said.resize(std::fread(said.data(), 1, said.size(), errors.get()));
  said.erase(0, said.find_first_not_of('\n'));
  return program + " failed: " + said.substr(0, said.find('\n'));
}

TemporaryFolder::TemporaryFolder() {
  std::string name = temporary_pattern();
  if (mkdtemp(name.data()) == nullptr) refuse_temporary(name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

TemporaryFile temporary_file() {
  std::string name = temporary_pattern();
  TemporaryFile file(fdopen(mkostemp(name.data(), O_CLOEXEC), "w+"), std::fclose);
  if (!file) refuse_temporary(name);
  unlink(name.c_str());
  return file;
}

}  // namespace atomicheck::detail
