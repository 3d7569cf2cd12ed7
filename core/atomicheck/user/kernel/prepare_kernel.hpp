// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <stdexcept>
#include <type_traits>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/backend/describe_backend.hpp"
#include "atomicheck/engine/space/slowdown.hpp"
#include "atomicheck/user/kernel/index_launches.hpp"
#include "atomicheck/user/kernel/patterns.hpp"
#include "atomicheck/user/kernel/team_launches.hpp"

namespace atomicheck::detail {

template <class T>
concept CountOrPolicy = std::is_integral_v<T> || Kokkos::is_execution_policy<T>::value;

template <class View>
struct PerThread {
  const View& view;
};

template <class T>
std::span<std::byte> bytes_of_object(const T& object) {
  return {reinterpret_cast<std::byte*>(const_cast<T*>(std::addressof(object))), sizeof(T)};
}

template <class T>
void describe_members(Output& output) {
  output.member_size = alignof(T) < 8 ? alignof(T) : 8;
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    describe_number<T>(output);
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, Kokkos::complex<float>>) {
    describe_number<float>(output);
  } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, Kokkos::complex<double>>) {
    describe_number<double>(output);
  }
  output.value_size = sizeof(T);
}

template <class View>
auto* allocation_record(const View& view) {
  if constexpr (requires { view.DownCast(); }) {
    return allocation_record(view.DownCast());  // a DynRankView hides it
  } else {
    return view.impl_track().template get_record<void>();
  }
}

template <class View>
Output describe_output(const View& view) {
  Output output;
  if constexpr (requires { view.subview(); }) {
    output = describe_output(view.subview());
    // A ScatterView with a copy for each thread shows only the first of them.
    output.per_thread = requires { typename View::internal_data_type; };
    if (output.per_thread) output.bytes = output.allocation;
    // On Serial it needs neither copies nor atomics.
    output.per_thread = output.per_thread || is_serial<typename View::execution_space>;
  } else {
    static_assert(
        requires {
          view.data();
          view.stride(0);
        },
        "atomicheck: an output must be a View, a DynRankView or a ScatterView");
    using Value = typename View::non_const_value_type;
    describe_members<Value>(output);
    output.label = view.label();
    output.bytes = {reinterpret_cast<std::byte*>(const_cast<Value*>(view.data())),
                    view.size() == 0 ? 0 : view.span() * sizeof(Value)};
    for (int dimension = 0; dimension < static_cast<int>(view.rank()); ++dimension) {
      output.extents.push_back(view.extent(dimension));
      output.strides.push_back(view.stride(dimension));
    }
    if (const auto* record = allocation_record(view))
      output.allocation = {static_cast<std::byte*>(record->data()), record->size()};
  }
  output.handle = bytes_of_object(view);
  return output;
}

template <class View>
Output describe_output(const PerThread<View>& marked) {
  Output output = describe_output(marked.view);
  output.per_thread = true;
  return output;
}

// A reduction's result is a reducer, a View, a variable, or a pointer to an unknown number of them.
template <class Result>
void add_result(std::vector<Output>& outputs, const Result& result) {
  Output output;
  if constexpr (Kokkos::is_reducer<Result>::value) {
    output = describe_output(result.view());
  } else if constexpr (Kokkos::is_view<Result>::value) {
    output = describe_output(result);
  } else if constexpr (std::is_trivially_destructible_v<Result> && !std::is_pointer_v<Result>) {
    using Value = std::remove_all_extents_t<Result>;
    describe_members<Value>(output);
    output.bytes = bytes_of_object(result);
    if (std::is_array_v<Result>) {
      output.extents = {static_cast<std::int64_t>(output.bytes.size() / sizeof(Value))};
      output.strides = {1};
    }
  }
  output.handle = {};
  if (output.label.empty()) output.label = "result";
  if (!output.bytes.empty()) outputs.push_back(output);
}

inline Output describe_record(const void* pointer) {
  const auto& record =
      *static_cast<const Kokkos::Impl::SharedAllocationRecord<void, void>*>(pointer);
  Output output;
  output.label = record.get_label();
  output.bytes = output.allocation = {static_cast<std::byte*>(record.data()), record.size()};
  return output;
}

template <class To, class From>
void copy_bytes(std::byte* to, const std::byte* from, std::size_t size) {
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  Kokkos::deep_copy(
      Kokkos::View<char*, To, Unmanaged>(reinterpret_cast<char*>(to), size),
      Kokkos::View<const char*, From, Unmanaged>(reinterpret_cast<const char*>(from), size));
}

template <class Execution>
PreparedKernel prepare_space() {
  using Space = typename Execution::memory_space;
  PreparedKernel kernel;
  kernel.space = space_name<Execution>();
  kernel.allocate = allocate_in<Space>;
  kernel.upload = copy_bytes<Space, Kokkos::HostSpace>;
  kernel.download = copy_bytes<Kokkos::HostSpace, Space>;
  kernel.runs_on_host = runs_on_host<Execution>;
  kernel.is_device_memory =
      runs_on_host<Execution> ? HostBackend::is_device_memory : DeviceBackend::is_device_memory;
  kernel.describe_record = describe_record;
  kernel.header_size = sizeof(Kokkos::Impl::SharedAllocationHeader);
  describe_compiler(kernel.environment);
  describe_running_kokkos(kernel.environment);
  Kokkos::fence("atomicheck::check_kernel");
  return kernel;
}

template <class Policy, class Functor>
auto launches_of(const KernelOptions& options, const Policy& policy, const Functor& functor) {
  if constexpr (requires { policy.league_size(); }) {
    return TeamLaunches<Policy, Functor>(policy, functor, options.any_team_size);
  } else {
    return IndexLaunches<Policy, Functor>(policy, functor);
  }
}

// A GPU's compiler may refuse to be asked what a lambda takes.
template <class Policy, class Functor>
constexpr bool may_be_a_loop_body() {
  using Tag = typename Policy::work_tag;
  using Member = typename Policy::member_type;
  if constexpr (DeviceBackend::is_gpu || requires { Policy::rank; }) {
    return true;
  } else if constexpr (std::is_void_v<Tag>) {
    return std::is_invocable_v<const Functor&, const Member&>;
  } else {
    return std::is_invocable_v<const Functor&, Tag, const Member&>;
  }
}

// `given` is a WithResults.
template <class Policy, class Given>
KernelReport prepare_and_check(const KernelOptions& options, const Policy& policy,
                               const Given& given, const std::vector<Output>& outputs) {
  using Functor = std::remove_cvref_t<decltype(given.functor)>;
  if constexpr (std::is_integral_v<Policy>) {
    using Execution =
        typename Kokkos::Impl::FunctorPolicyExecutionSpace<Functor, void>::execution_space;
    if (policy < Policy{1} && policy != Policy{0})
      throw std::invalid_argument("atomicheck: the count of iterations is negative");
    return prepare_and_check(options, Kokkos::RangePolicy<Execution>(0, policy), given, outputs);
  } else {
    if constexpr (Given::pattern == LaunchPattern::loop) {
      static_assert(may_be_a_loop_body<Policy, Functor>(),
                    "atomicheck: this is no functor of a parallel_for. Wrap it in "
                    "atomicheck::reduction or atomicheck::prefix_scan.");
    }
    PreparedKernel kernel = prepare_space<typename Policy::execution_space>();
    kernel.pattern = Given::pattern;
    kernel.functor = bytes_of_object(given.functor);
    kernel.outputs = outputs;
    kernel.threads = policy.space().concurrency();
    if constexpr (requires { policy.league_size(); }) {
      kernel.has_teams = true;
      kernel.iterations = policy.league_size();
    } else {
      kernel.iterations = box_of(policy).size();
    }
#ifdef ATOMICHECK_RACE_CHECK
    std::apply([&](const auto&... all) { (add_result(kernel.outputs, all), ...); }, given.results);
    kernel.run_isolated = race::run_isolated;
    kernel.launch = [&] { given.launch(options.name, policy); };
    return check_prepared(options, kernel);
#else
    if constexpr (Given::pattern == LaunchPattern::loop) {
      auto launches = launches_of(options, policy, given.functor);
      kernel.launches = &launches;
      kernel.measure_slowdown = slowdown_of<typename Policy::execution_space>;
      kernel.functor = bytes_of_object(launches.functor);
      return check_prepared(options, kernel);
    } else {
      return check_prepared(options, kernel);
    }
#endif
  }
}

}  // namespace atomicheck::detail
