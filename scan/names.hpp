// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// From a function's symbol to the name that its user knows.

#include <cstdint>
#include <string>
#include <string_view>

namespace atomicheck::detail::scan {

struct Name {
  enum class Role : std::uint8_t {
    kernel,      // the user's function, or Kokkos's launcher of a functor
    library,     // its atomics are those of its callers
    bookkeeping  // it counts references, or synchronises Kokkos's threads
  };

  Role role = Role::kernel;
  // Such as "app::Deposit<float> [app::Tag]" or "app::step::{lambda#2}". It has no parameters, and
  // only as many levels of template arguments as keep it short.
  std::string text;
};

// The symbol itself if it is not mangled.
std::string demangled(const std::string& symbol);

Name name_of_function(const std::string& demangled_symbol);

// Of Kokkos, desul, or the libraries of the language or of a GPU.
bool is_of_a_library(std::string_view name);

// "app::Deposit<...>" for every instantiation of that template.
std::string without_arguments(std::string_view name);

}  // namespace atomicheck::detail::scan
