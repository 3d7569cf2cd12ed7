// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <stdexcept>
#include <type_traits>

#include "atomicheck/detail/backend/describe_backend.hpp"
#include "atomicheck/detail/user/kernel/index_launches.hpp"
#include "atomicheck/detail/user/kernel/team_launches.hpp"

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
  output.value_size = sizeof(T);
  output.member_size = alignof(T) < 8 ? alignof(T) : 8;
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    output.member_size = sizeof(T);
    output.member = std::is_signed_v<T> ? MemberKind::signed_integer : MemberKind::unsigned_integer;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, Kokkos::complex<float>>) {
    output.member_size = sizeof(float);
    output.member = MemberKind::floating;
  } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, Kokkos::complex<double>>) {
    output.member_size = sizeof(double);
    output.member = MemberKind::floating;
  }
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

template <class Policy, class Functor>
auto launches_of(const KernelOptions& options, const Policy& policy, const Functor& functor) {
  if constexpr (std::is_integral_v<Policy>) {
    using Execution =
        typename Kokkos::Impl::FunctorPolicyExecutionSpace<Functor, void>::execution_space;
    if (policy < Policy{1} && policy != Policy{0})
      throw std::invalid_argument("atomicheck: the count of iterations is negative");
    return launches_of(options, Kokkos::RangePolicy<Execution>(0, policy), functor);
  } else if constexpr (requires { policy.league_size(); }) {
    return TeamLaunches<Policy, Functor>(policy, functor, options.any_team_size);
  } else {
    return IndexLaunches<Policy, Functor>(policy, functor);
  }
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
  kernel.atomic_increment = [](std::int32_t* cell) { Kokkos::atomic_add(cell, 1); };
  kernel.lock_of = desul::Impl::HostLocks::get_host_lock_;
  describe_compiler(kernel.environment);
  describe_running_kokkos(kernel.environment);
  Kokkos::fence("atomicheck::check_kernel");
  return kernel;
}

template <class KernelLaunches>
PreparedKernel prepare_kernel(KernelLaunches& launches, std::vector<Output> outputs) {
  PreparedKernel kernel = prepare_space<typename KernelLaunches::Execution>();
  kernel.launches = &launches;
  kernel.functor = bytes_of_object(launches.functor);
  kernel.outputs = std::move(outputs);
  kernel.threads = launches.space.concurrency();
  return kernel;
}

}  // namespace atomicheck::detail
