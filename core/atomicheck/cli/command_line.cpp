// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <type_traits>

#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail {
namespace {

CLI::Option* declare(CLI::App& app, const Option& option, bool* value) {
  return app.add_flag(option.name, *value, option.help);
}

CLI::Option* declare(CLI::App& app, const Option& option, std::vector<std::string>* values) {
  CLI::Option* declared = app.add_option(option.name, *values, option.help)
                              ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  return option.name.starts_with('-') ? declared->allow_extra_args(false) : declared->required();
}

template <class T>
CLI::Option* declare(CLI::App& app, const Option& option, std::optional<T>* value) {
  CLI::Option* declared = app.add_option_function<T>(
      option.name, [value](const T& given) { *value = given; }, option.help);
  if (std::is_same_v<T, std::uint64_t>) declared->transform(CLI::AsSizeValue(true).description(""));
  return declared;
}

}  // namespace

bool parse_command_line(const CommandLine& command_line, int argc, const char* const* argv) {
  CLI::App app(command_line.description, command_line.program);
  if (command_line.last_value_wins) {
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
  for (const Option& option : command_line.options) {
    std::visit([&](auto* value) { return declare(app, option, value); }, option.value)
        ->type_name(option.value_name);
  }
  app.set_version_flag("--version", command_line.version);
  app.footer(command_line.footer);
  app.allow_extras(command_line.extras != nullptr);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  if (command_line.extras != nullptr) *command_line.extras = app.remaining();
  return true;
}

std::string last_value_of(std::string_view flag, const std::vector<std::string>& words) {
  std::string value;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->starts_with(std::string(flag) + '=')) value = word->substr(flag.size() + 1);
    if (*word == flag && word + 1 != words.end()) value = *++word;
  }
  return value;
}

std::string last_value_of(std::string_view flag, int argc, const char* const* argv) {
  return last_value_of(flag, {argv + 1, argv + argc});
}

void sort_extras(const std::vector<std::string>& extras, const char* prefix,
                 std::vector<std::string>& framework, std::vector<std::string>& kokkos) {
  for (const std::string& extra : extras) {
    if (!extra.starts_with(prefix) && !extra.starts_with("--kokkos-")) {
      throw InputError("unknown argument '" + extra + "'; --help lists the options");
    }
    (extra.starts_with(prefix) ? framework : kokkos).push_back(extra);
  }
}

}  // namespace atomicheck::detail
