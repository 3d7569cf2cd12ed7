// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Makes a target of a user's atomic function. Its plain counterpart is both the model and, applied
// without atomics, the negative control.

#include <Kokkos_Core.hpp>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "atomicheck/user/describe_user_type.hpp"

namespace atomicheck::detail {

template <class Atomic, class T>
constexpr bool is_atomic_function() {
  if constexpr (std::is_invocable_v<const Atomic&, T*, const T&>) {
    using Returned = std::invoke_result_t<const Atomic&, T*, const T&>;
    return std::is_void_v<Returned> || std::is_same_v<std::remove_cvref_t<Returned>, T>;
  } else {
    return false;
  }
}

// Hides the type's operators, which need not exist on a device, from the engine.
template <class T>
struct Opaque {
  T value;
};

template <class Atomic, bool returns>
struct CallAtomic {
  const Atomic* function = nullptr;

  template <class T>
  KOKKOS_FUNCTION Opaque<T> apply(Call /*call*/, Opaque<T>* cell, const Opaque<T>& operand,
                                  const Opaque<T>& /*expected*/) const {
    Opaque<T> returned = operand;
    if constexpr (returns) {
      returned.value = (*function)(&cell->value, operand.value);
    } else {
      (*function)(&cell->value, operand.value);
    }
    return returned;
  }
};

template <class Plain>
struct CallPlain {
  const Plain* function = nullptr;

  template <class T>
  KOKKOS_FUNCTION Opaque<T> apply(Call /*call*/, Opaque<T>* cell, const Opaque<T>& operand,
                                  const Opaque<T>& /*expected*/) const {
    Opaque<T> old = operand;
    move_loosely(Direction::from_cell, cell, &old, sizeof(T), alignof(T));
    Opaque<T> next = old;
    next.value = (*function)(old.value, operand.value);
    if (!same_bits(old, next)) move_loosely(Direction::to_cell, cell, &next, sizeof(T), alignof(T));
    return old;
  }
};

// A functor where the space can read it. A device gets its bytes, as it does in any launch.
template <class Execution, class Function>
class FunctionInSpace {
 public:
  static_assert(runs_on_host<Execution> || std::is_class_v<Function>,
                "atomicheck: a device cannot call through a host's pointer, so wrap the function "
                "in a KOKKOS_LAMBDA");

  explicit FunctionInSpace(const Function& function) : address_(&function) {
    require_running_kokkos();
    if constexpr (!runs_on_host<Execution>) {
      const Kokkos::View<const char*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>
          bytes(reinterpret_cast<const char*>(&function), sizeof function);
      copy_ = Bytes("atomicheck::function", sizeof function);
      Kokkos::deep_copy(copy_, bytes);
      address_ = reinterpret_cast<const Function*>(copy_.data());
    }
  }

  const Function* address() const { return address_; }

 private:
  using Bytes = Kokkos::View<char*, typename Execution::memory_space>;

  const Function* address_;
  Bytes copy_;
};

// Must outlive what `prepare` returns, as must the two functions.
template <class Execution, class T, class Atomic, class Plain>
class OwnFunctions {
 public:
  OwnFunctions(const Atomic& atomic, const Plain& plain)
      : plain_(plain), atomic_in_space_(atomic), plain_in_space_(plain) {
    current = this;
  }
  ~OwnFunctions() { current = nullptr; }
  OwnFunctions(const OwnFunctions&) = delete;
  OwnFunctions& operator=(const OwnFunctions&) = delete;

  PreparedType prepare(const std::string& name, const std::vector<T>& samples) const {
    PreparedType prepared;
    Target& target = prepared.target;
    target.space = &space_of<Execution>();
    target.type = describe_type<Opaque<T>>("");
    target.type.write_next = write_next;
    target.subject.name = own_subject;
    target.subject.parameters = SubjectParameters::of(Tested{atomic_in_space_.address()});
    ApiCall& function = target.subject.api.emplace_back();
    // The engine needs some update's name for the call, and assumes nothing of a user's add.
    function.call = {Op::add, returns ? Form::fetch_op : Form::discard};
    function.name = name;
    function.spelling = name + "(&cell, $1)";
    target.run_cases = run_cases<Execution, Tested, Opaque<T>>;
    target.launcher.run = race;
    prepared.run_plain_cases = run_plain_cases;
    describe_user_type<T, Execution>(prepared, samples);
    return prepared;
  }

 private:
  static constexpr bool returns =
      !std::is_void_v<std::invoke_result_t<const Atomic&, T*, const T&>>;
  using Tested = CallAtomic<Atomic, returns>;
  using Control = CallPlain<Plain>;

  static SubjectParameters control() {
    return SubjectParameters::of(Control{current->plain_in_space_.address()});
  }

  static void write_next(Op /*op*/, const void* cell, const void* operand, const void* /*expected*/,
                         void* to) {
    const T next = current->plain_(object_at<T>(cell), object_at<T>(operand));
    std::memcpy(to, static_cast<const void*>(&next), sizeof(T));
  }

  static std::uint64_t run_plain_cases(const CaseTable& table) {
    CaseTable plain = table;
    plain.subject = control();
    return run_cases<Execution, Control, Opaque<T>>(plain);
  }

  static Tally race(const LaunchArguments& arguments) {
    if (arguments.control == NegativeControl::none) {
      return range_launcher<Execution, Tested, Opaque<T>>().run(arguments);
    }
    LaunchArguments racy = arguments;
    racy.control = NegativeControl::none;
    racy.subject = control();
    return range_launcher<Execution, Control, Opaque<T>>().run(racy);
  }

  // A target holds plain pointers to functions, which find their state here.
  static inline const OwnFunctions* current = nullptr;

  const Plain& plain_;
  FunctionInSpace<Execution, Atomic> atomic_in_space_;
  FunctionInSpace<Execution, Plain> plain_in_space_;
};

}  // namespace atomicheck::detail
