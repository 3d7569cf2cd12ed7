// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The checks that ask the official model of a processor, through herd7. Their ids end in "/herd7".
// Where the model gives no answer they fail, with the symptom "no-answer".

#include "atomicheck/checks/codegen/herd/test.hpp"
#include "atomicheck/checks/codegen/host_checks.hpp"

namespace atomicheck::detail::codegen::herd {

// Each ordered probe of integers against a partner that is known to be right.
void add_call_checks(Catalog& catalog, const HostAssembly& assembly, const Herd7& herd7);

// The suite's litmus tests, if the assembly has their threads.
void add_litmus_checks(Catalog& catalog, const HostAssembly& assembly, const Herd7& herd7);

// Makes a check's function of one that may throw a NoAnswer.
template <class Ask>
auto answered(const Ask& ask) {
  return [ask](const Effort& /*effort*/, Random& /*random*/) {
    try {
      return ask();
    } catch (const NoAnswer& error) {
      return failure("no-answer", error.what());
    }
  };
}

}  // namespace atomicheck::detail::codegen::herd
