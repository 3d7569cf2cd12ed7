// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One function for each thread of each litmus test in each of its variants, from the same source as
// the kernels that run them. This file is only ever compiled to a host's assembly.

#include <utility>

#include "atomicheck/engine/kernel/litmus_thread.hpp"
#include "atomicheck/engine/litmus/tests.hpp"
#include "atomicheck/subject/synchronisation.hpp"

namespace atomicheck::detail::codegen {

// What a thread reports. It is returned in two registers.
struct Reported {
  std::uint64_t first;
  std::uint64_t second;
};

template <Variant variant>
struct ReportingThread : LitmusThread<Synchronisation, variant> {
  Reported* reported;

  void report(int /*register*/, std::uint32_t first, std::uint32_t second = 0) const {
    *reported = {first, second};
  }
};

template <int test, int variant, int role>
[[gnu::used, gnu::flatten]] Reported atomicheck_thread(std::uint32_t* x,
                                                       std::uint32_t* y) noexcept {
  Reported reported{};
  litmus::All::run(
      test, role,
      ReportingThread<static_cast<Variant>(variant)>{{{}, x, y, nullptr, 0}, &reported});
  return reported;
}

namespace {

constexpr int variants = static_cast<int>(Variant::control);

template <int number>
void emit_thread() {
  constexpr int test = number / most_roles / variants;
  constexpr int variant = number / most_roles % variants;
  constexpr int role = number % most_roles;
  constexpr LitmusTest definition = litmus::All::tests[test];
  if constexpr (role < definition.roles && (definition.variants >> variant & 1) != 0)
    static_cast<void>(&atomicheck_thread<test, variant, role>);
}

}  // namespace

void emit_litmus_threads() {
  []<int... numbers>(std::integer_sequence<int, numbers...>) { (emit_thread<numbers>(), ...); }
  (std::make_integer_sequence<int, litmus::All::tests.size() * variants * most_roles>());
}

}  // namespace atomicheck::detail::codegen
