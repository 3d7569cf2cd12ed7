// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/gtest_report.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <limits>

#include "atomicheck/cli/command_line.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/own_files.hpp"

namespace atomicheck::detail {
namespace {

constexpr const char* output_flag = "--gtest_output";

struct Request {
  std::string format;
  std::string path;  // empty for no report
};

// From "xml", "json:FILE" or "xml:FOLDER/". GoogleTest's variable stands in for an absent flag.
Request request_of(std::string value) {
  if (value.empty()) value = GTEST_FLAG_GET(output);
  const std::size_t colon = value.find(':');
  const std::string format = value.substr(0, colon);
  if (format != "xml" && format != "json") return {};
  return {format, colon == std::string::npos ? "test_detail." + format : value.substr(colon + 1)};
}

// In a folder, GoogleTest takes the first name that is free.
std::string free_name(const std::string& stem, const std::string& format) {
  std::string name = stem + '.' + format;
  std::error_code absent;
  for (int number = 1; std::filesystem::exists(name, absent); ++number) {
    name = fmt::format("{}_{}.{}", stem, number, format);
  }
  return name;
}

OutputKind google_test_kind() {
  return {"a report of GoogleTest's",
          "",
          {Names{"<?xml", "\"AllTests\""}, Names{"\"name\"", "\"AllTests\""}}};
}

std::string with_checksum_key(std::string json) {
  json.insert(json.find('\n') + 1, fmt::format("  \"checksum\": \"{}\",\n", blank_checksum));
  return json;
}

}  // namespace

GoogleTestReport::GoogleTestReport(const Options& options) {
  auto [format, path] = request_of(last_value_of(output_flag, options.gtest_flags));
  if (path.empty()) return;
  if (path.ends_with('/')) {
    const std::string rank =
        options.rank.is_alone() ? "" : "-" + std::to_string(options.rank.index);
    path = free_name(path + options.program + rank, format);
  } else {
    path = path_for(options.rank, path, output_flag);
  }
  require_distinct(path, options.defect_files);
  require_distinct(path, {options.json});
  require_replaceable(path, google_test_kind());
  std::error_code reported_below;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), reported_below);
  if (!is_stream(path)) replace_output(path, "");

  std::FILE* draft = std::tmpfile();
  if (draft == nullptr) throw InputError("cannot write a temporary file for '" + path + "'");
  draft_.reset(draft, [](std::FILE* file) { std::fclose(file); });
  format_ = format;
  path_ = path;
}

std::string GoogleTestReport::draft_path() const {
  return "/proc/self/fd/" + std::to_string(fileno(draft_.get()));
}

std::string GoogleTestReport::flag() const {
  return draft_ ? std::string(output_flag) + '=' + format_ + ':' + draft_path() : "";
}

void GoogleTestReport::save() const {
  if (!draft_) return;
  const std::string text = read_file(draft_path(), std::numeric_limits<std::size_t>::max());
  if (!text.ends_with(format_ == "xml" ? "</testsuites>\n" : "\n}\n")) {
    throw InputError("cannot write '" + path_ + "': its temporary file was cut short");
  }
  write_output(path_, format_ == "xml" ? with_checksum_comment(text) : with_checksum_key(text));
}

void supersede_google_test_report(int argc, char** argv, const Rank& rank) {
  const Request request = request_of(last_value_of(output_flag, argc, argv));
  supersede(with_rank(request.path, rank), google_test_kind(), "");
}

}  // namespace atomicheck::detail
