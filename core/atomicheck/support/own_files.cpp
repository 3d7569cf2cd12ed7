// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/support/own_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <fstream>

#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::size_t start_size = 4096;
constexpr std::string_view checksum_label = blank_checksum.substr(0, blank_checksum.find('0'));

// FNV-1a, which is the same on every machine that shares a folder.
class Checksum {
 public:
  void add(std::string_view text) {
    for (const char letter : text)
      hash_ = (hash_ ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  }
  std::string text() const { return fmt::format("{}{:016x}", checksum_label, hash_); }

 private:
  std::uint64_t hash_ = 0xcbf29ce484222325;
};

std::string next_block(std::istream& file) {
  std::string block(start_size, '\0');
  block.resize(static_cast<std::size_t>(file.read(block.data(), std::ssize(block)).gcount()));
  return block;
}

bool has_content(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) && !is_stream(path) &&
         !std::filesystem::is_empty(path, absent);
}

bool is_of_kind(std::istream& file, const OutputKind& kind) {
  const std::string start = next_block(file);
  const auto has = [&](const std::string& mark) { return start.find(mark) != std::string::npos; };
  const auto has_all = [&](const Names& marks) { return std::ranges::all_of(marks, has); };
  return start.starts_with(kind.start) && std::ranges::any_of(kind.marks, has_all);
}

bool is_as_written(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block = next_block(file);
  const std::size_t at = block.find(checksum_label);
  if (at == std::string::npos) return false;
  const std::string recorded = block.substr(at, blank_checksum.size());
  block.replace(at, blank_checksum.size(), blank_checksum);
  Checksum checksum;
  for (; !block.empty(); block = next_block(file)) checksum.add(block);
  return checksum.text() == recorded;
}

// Creates the file, so that no other process takes the same name.
std::string reserve_backup_name(const std::filesystem::path& path) {
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}.~{}~", path.string(), number);
    const int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    if (descriptor >= 0) {
      close(descriptor);
      return name;
    }
    if (errno != EEXIST) refuse_file("write", name, errno);
  }
}

void keep_if_changed(const std::filesystem::path& path) {
  if (!has_content(path) || is_as_written(path)) return;
  const std::filesystem::path target = writable_target(path);
  const std::string backup = reserve_backup_name(target);
  if (std::rename(target.c_str(), backup.c_str()) != 0) {
    const int error = errno;
    unlink(backup.c_str());
    if (error == ENOENT) return;  // another process has just kept it
    refuse_file("rename", path, error);
  }
  // Unlike fmt::print, this does not throw if the log's disk is full.
  std::fprintf(stderr, "'%s' is not as atomicheck wrote it, so it is kept as '%s'\n",
               printable(path.string()).c_str(), printable(backup).c_str());
}

}  // namespace

std::string with_checksum_comment(std::string markup) {
  markup.insert(markup.find('\n') + 1, fmt::format("<!-- {} -->\n", blank_checksum));
  return markup;
}

std::string with_checksum_filled(std::string text) {
  if (const std::size_t at = text.find(blank_checksum); at != std::string::npos) {
    Checksum checksum;
    checksum.add(text);
    text.replace(at, blank_checksum.size(), checksum.text());
  }
  return text;
}

void require_replaceable(const std::filesystem::path& path, const OutputKind& kind) {
  if (!has_content(path)) return;
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse_file("write", path, errno);
  if (is_of_kind(file, kind)) return;
  refuse_file("write", path, fmt::format("it is not {}, and would be overwritten", kind.name));
}

void replace_output(const std::filesystem::path& path, std::string text) {
  keep_if_changed(path);
  replace_file(path, with_checksum_filled(std::move(text)));
}

void write_output(const std::filesystem::path& path, std::string text) {
  if (!is_stream(path)) return replace_output(path, std::move(text));
  append_to_stream(path, with_checksum_filled(std::move(text)));
}

void supersede(const std::filesystem::path& path, const OutputKind& kind, std::string text) {
  if (!has_content(path)) return;
  if (std::ifstream file(path, std::ios::binary); !is_of_kind(file, kind)) return;
  try {
    replace_output(path, std::move(text));
  } catch (const InputError&) {
    // A full disk or a read-only folder still lets a file be emptied.
    std::error_code ignored;
    if (is_as_written(path)) std::filesystem::resize_file(path, 0, ignored);
  }
}

}  // namespace atomicheck::detail
