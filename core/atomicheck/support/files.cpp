// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/support/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <system_error>

#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

namespace fs = std::filesystem;

// As the kernel has it.
constexpr int most_links = 40;

}  // namespace

void refuse_file(const char* verb, const fs::path& path, const std::string& cause) {
  throw InputError(fmt::format("cannot {} '{}': {}", verb, path.string(), cause));
}

void refuse_file(const char* verb, const fs::path& path, int error_number) {
  refuse_file(verb, path, std::generic_category().message(error_number));
}

bool is_stream(const fs::path& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || S_ISDIR(file.st_mode)) return false;
  const auto is_open_as = [&](int descriptor) {
    struct stat own {};
    return fstat(descriptor, &own) == 0 && own.st_dev == file.st_dev && own.st_ino == file.st_ino;
  };
  return !S_ISREG(file.st_mode) || is_open_as(STDOUT_FILENO) || is_open_as(STDERR_FILENO);
}

std::string read_file(const fs::path& path, std::size_t size_limit) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (text.size() > size_limit) {
      refuse_file("read", path,
                  fmt::format("it is larger than the limit of {} MiB", size_limit >> 20));
    }
  }
  if (!file.eof()) refuse_file("read", path, errno);
  return text;
}

fs::path writable_target(const fs::path& path) {
  if (is_stream(path)) {
    refuse_file("write", path, "it is not a regular file, or this program's own output goes there");
  }
  std::error_code absent;
  fs::path target = path;
  for (int links = 0; fs::is_symlink(target, absent); ++links) {
    if (links == most_links) refuse_file("write", path, ELOOP);
    target = target.parent_path() / fs::read_symlink(target);
  }
  if (fs::exists(target, absent)) {
    if (!fs::is_regular_file(target)) refuse_file("write", path, "it is not a regular file");
    if (access(target.c_str(), W_OK) != 0) refuse_file("write", path, errno);
  }
  return target;
}

void replace_file(const fs::path& path, std::string_view text) {
  const fs::path target = writable_target(path);
  // Ranks on different hosts share folders, and may have the same process id.
  const fs::path draft =
      target.parent_path() / fmt::format(".atomicheck-{}-{}.tmp", getpid(), std::random_device()());
  std::ofstream file(draft, std::ios::binary);
  if (struct stat old{}; file && stat(target.c_str(), &old) == 0)
    chmod(draft.c_str(), old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  if (file << text) file.close();
  if (file && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const int error = errno;
  unlink(draft.c_str());
  refuse_file("write", path, error);
}

void append_to_stream(const fs::path& path, std::string_view text) {
  std::fflush(nullptr);
  std::ofstream stream(path, std::ios::binary | std::ios::app);
  if (stream << text) stream.close();
  if (!stream) refuse_file("write", path, errno);
  // If that was standard output's file, what is printed next must come after it.
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) lseek(descriptor, 0, SEEK_END);
}

void require_distinct(const fs::path& output, const std::vector<std::string>& others) {
  std::error_code ignored;
  const fs::path own = fs::weakly_canonical(fs::absolute(output, ignored), ignored);
  for (const std::string& other : others) {
    if (other.empty() || own.empty()) continue;
    if (own == fs::weakly_canonical(fs::absolute(other, ignored), ignored) ||
        fs::equivalent(output, other, ignored)) {
      throw InputError("'" + output.string() + "' is named twice, and would be overwritten");
    }
  }
}

}  // namespace atomicheck::detail
