// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the benchmarks compare Kokkos with on a GPU: a kernel launched by hand, and CUB.

#include <cstdint>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/model/operations.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#endif

namespace atomicheck::detail::peers {

// These are defined only where the backend has them.

// Calls body(i) for each i below `count`.
template <class Body>
void launch_by_hand(std::int64_t count, const Body& body);

// With no workspace, both only return the size that it needs.
template <class T>
std::size_t cub_histogram(void* workspace, std::size_t size, const int* keys, int count, T* cells,
                          int cell_count);
template <Op op, class T>
std::size_t cub_reduce(void* workspace, std::size_t size, const T* values, int count, T* cell);

#ifdef ATOMICHECK_VENDOR
template <class Body>
__global__ void hand_written(std::int64_t count, const Body body) {
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) body(i);
}

template <class Body>
void launch_by_hand(std::int64_t count, const Body& body) {
  constexpr int block = 128;  // what Kokkos chooses for a range
  hand_written<<<static_cast<unsigned>((count + block - 1) / block), block>>>(count, body);
}
#endif

#ifdef KOKKOS_ENABLE_SYCL
template <class Body>
void launch_by_hand(std::int64_t count, const Body& body) {
  Kokkos::DefaultExecutionSpace().sycl_queue().parallel_for(
      sycl::range<1>(count), [body](sycl::item<1> item) { body(item.get_linear_id()); });
}
#endif

#ifdef KOKKOS_ENABLE_CUDA
inline constexpr bool has_cub = true;

template <class T>
std::size_t cub_histogram(void* workspace, std::size_t size, const int* keys, int count, T* cells,
                          int cell_count) {
  DeviceBackend::require(cub::DeviceHistogram::HistogramEven(workspace, size, keys, cells,
                                                             cell_count + 1, 0, cell_count, count));
  return size;
}

template <Op op, class T>
std::size_t cub_reduce(void* workspace, std::size_t size, const T* values, int count, T* cell) {
  if constexpr (op == Op::add) {
    DeviceBackend::require(cub::DeviceReduce::Sum(workspace, size, values, cell, count));
  } else if constexpr (op == Op::min) {
    DeviceBackend::require(cub::DeviceReduce::Min(workspace, size, values, cell, count));
  } else {
    static_assert(op == Op::max);
    DeviceBackend::require(cub::DeviceReduce::Max(workspace, size, values, cell, count));
  }
  return size;
}
#else
inline constexpr bool has_cub = false;
#endif

}  // namespace atomicheck::detail::peers
