// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <utility>

#include "atomicheck/engine/kernel/atomic_operations_test.hpp"
#include "atomicheck/engine/kernel/range_launchers.hpp"
#include "atomicheck/engine/space/spaces.hpp"
#include "atomicheck/engine/target.hpp"
#include "atomicheck/model/describe_type.hpp"

namespace atomicheck::detail {

template <class T>
inline constexpr bool device_has_type =
    DeviceBackend::has_int128 || !is_integer<T> || sizeof(T) <= 8;

template <class S>
SubjectModel describe_subject(const S& subject, const TypeModel& type) {
  return {S::name, subject.api(type), SubjectParameters::of(subject)};
}

// A target that has no kernels yet.
template <class Execution, class S, class T>
requires Subject<S, T> Target describe_target(const char* type_name, const S& subject = {}) {
  Target target;
  target.space = &space_of<Execution>();
  target.type = describe_type<T>(type_name);
  target.subject = describe_subject(subject, target.type);
  return target;
}

// Instantiates the two kernels that most checks of a (space, subject, type) run on.
template <class Execution, class S, class T>
Target make_target(const char* type_name, const S& subject = {}) {
  Target target = describe_target<Execution, S, T>(type_name, subject);
  target.run_cases = run_cases<Execution, S, T>;
  target.launcher = range_launcher<Execution, S, T>();
  return target;
}

}  // namespace atomicheck::detail
