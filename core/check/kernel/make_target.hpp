#pragma once

#include <string>
#include <utility>

#include "../../model/describe_type.hpp"
#include "../target.hpp"
#include "atomic_operations_test.hpp"
#include "atomic_race_test.hpp"
#include "spaces.hpp"

namespace atomicheck::detail {

// A target that has no kernels yet.
//
// A subject has a `name`, `offers(TypeModel)`, and `apply(call, setting, cell, operand, expected)`,
// which must also accept an exchange whether or not it offers one.
template <class Execution, class Subject, class T>
Target describe_target(std::string type_name) {
  Target target;
  target.space = &space_of<Execution>();
  target.subject = Subject::name;
  target.type = describe_type<T>(std::move(type_name));
  target.offers = Subject::offers(target.type);
  return target;
}

// Instantiates the two kernels that most checks of a (space, subject, type) run on.
template <class Execution, class Subject, class T>
Target make_target(std::string type_name) {
  Target target = describe_target<Execution, Subject, T>(std::move(type_name));
  target.run_cases = run_cases<Execution, Subject, T>;
  if constexpr (!is_serial<Execution>) target.race = race<Execution, Subject, T>;
  return target;
}

}  // namespace atomicheck::detail
