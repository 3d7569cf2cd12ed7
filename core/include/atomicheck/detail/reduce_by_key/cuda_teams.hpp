// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Teams that are launched without Kokkos, which before 5.2 has no more than 48 KiB of level-0
// scratch. teams.hpp has the same members for the other devices.

#include "atomicheck/detail/reduce_by_key/cuda_lanes.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <algorithm>
#include <future>
#include <stdexcept>
#include <string>

namespace atomicheck::detail::keyed {

inline constexpr int cuda_team_size = 1024;

#ifdef KOKKOS_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE
inline constexpr bool is_relocatable = true;
#else
inline constexpr bool is_relocatable = false;
#endif

#ifdef __CUDA_ARCH__
template <bool is_full>
struct CudaTeam {
  static constexpr unsigned whole_warp = 0xffffffff;

  void* scratch;

  __device__ static int size() { return is_full ? cuda_team_size : static_cast<int>(blockDim.x); }
  __device__ static int rank() { return static_cast<int>(threadIdx.x); }
  __device__ static int league_rank() { return static_cast<int>(blockIdx.x); }
  __device__ static void barrier() { __syncthreads(); }
  __device__ static bool barrier_any(bool mine) { return __syncthreads_or(mine) != 0; }

  __device__ static bool any_in_warp(bool mine) { return __any_sync(whole_warp, mine) != 0; }
  __device__ static bool speaks_for_any(bool mine) {
    return any_in_warp(mine) && rank() % warp_size == 0;
  }
  template <class Key>
  __device__ static bool has_runs(Key key, Key /*next_key*/, int lanes_per_item) {
    return __popc(CudaLanes{whole_warp}.repeating(key, lanes_per_item)) > warp_size * 2 / 3;
  }

  // Joins the values of neighbouring items with one slot into the first, for which it is true.
  template <class Op, class Key, class T>
  __device__ static bool merge_runs(const Op& op, Key slot, T& value, int lanes_per_item) {
    const CudaLanes lanes{whole_warp};
    return lanes.merge_runs(op, lanes.repeating(slot, lanes_per_item), value, lanes_per_item);
  }

  template <class T>
  __device__ static T load_earlier_value(const T* cell) {
#ifdef __NVCC__
    return __ldca(cell);
#else
    return peek(cell);  // Clang has no __ldca
#endif
  }
  template <class T, class Scope>
  __device__ static void add(T* cell, T value, Scope /*scope*/) {
    atomicAdd(cell, value);
  }
  // Takes the bin's value out, and puts the sum back. Where collisions are rare, that beats the
  // loop of atomicAdd. An empty bin holds -0.
  __device__ static void add_to_quiet_bin(float* bin, float value) {
    constexpr unsigned empty = 0x80000000;
    auto* word = reinterpret_cast<unsigned*>(bin);
    for (unsigned held = __float_as_uint(value); held != empty;)
      held = atomicExch(
          word, __float_as_uint(__uint_as_float(held) + __uint_as_float(atomicExch(word, empty))));
  }
  // Shared memory has no 64-bit add but a loop, which collisions slow down.
  __device__ static void add(unsigned long long* cell, unsigned long long value,
                             InScratch /*scope*/) {
    auto* halves = reinterpret_cast<unsigned*>(cell);
    const auto low = static_cast<unsigned>(value);
    const unsigned carry = atomicAdd(halves, low) + low < low ? 1 : 0;
    const unsigned high = static_cast<unsigned>(value >> 32) + carry;
    if (high != 0) atomicAdd(halves + 1, high);
  }
  __device__ static std::uint32_t fetch_add(std::uint32_t* cell, std::uint32_t value,
                                            InScratch /*scope*/) {
    return atomicAdd(cell, value);
  }
  template <bool is_min, class T, class Scope>
  __device__ static void extreme(T* cell, T value, Scope /*scope*/) {
    is_min ? atomicMin(cell, value) : atomicMax(cell, value);
  }
  template <class T, class Scope>
  __device__ static T compare_exchange(T* cell, T expected, T wanted, Scope /*scope*/) {
    return atomicCAS(cell, expected, wanted);
  }
};
#endif

template <class Kernel>
__global__ void __launch_bounds__(cuda_team_size, 1)
    in_full_team([[maybe_unused]] const Kernel kernel) {
#ifdef __CUDA_ARCH__
  extern __shared__ __align__(64) char reduce_by_key_scratch[];
  kernel(CudaTeam<true>{reduce_by_key_scratch});
#endif
}

// A full team leaves a thread 64 registers, and the linker refuses a function from another file
// that takes more. This kernel gets as many threads as its registers allow.
template <class Kernel>
__global__ void in_team_of_any_size([[maybe_unused]] const Kernel kernel) {
#ifdef __CUDA_ARCH__
  extern __shared__ __align__(64) char reduce_by_key_scratch[];
  kernel(CudaTeam<false>{reduce_by_key_scratch});
#endif
}

template <>
struct Teams<Kokkos::Cuda> {
  static constexpr int size = cuda_team_size;

  const Kokkos::Cuda& exec;

  int resident() const { return exec.cuda_device_prop().multiProcessorCount; }
  int most_scratch_bytes() const {
    return static_cast<int>(exec.cuda_device_prop().sharedMemPerBlockOptin);
  }

  template <class Kernel>
  void launch(int teams, int scratch_bytes, Kernel kernel) const {
    require(cudaSetDevice(exec.cuda_device()));
    void (*function)(Kernel) = nullptr;
    if constexpr (is_relocatable && Kernel::calls_user_code) {
      function = in_team_of_any_size<Kernel>;
    } else {
      function = in_full_team<Kernel>;
    }
    cudaFuncAttributes limits{};
    require(cudaFuncGetAttributes(&limits, function));
    const int threads = std::min(+size, limits.maxThreadsPerBlock) / warp_size * warp_size;
    if (limits.maxDynamicSharedSizeBytes < scratch_bytes)
      allow_all_scratch(reinterpret_cast<const void*>(function));
    start(function, teams, threads, scratch_bytes, kernel);
  }

  template <class Kernel>
  void launch_small(int teams, int scratch_bytes, Kernel kernel) const {
    require(cudaSetDevice(exec.cuda_device()));
    start(in_team_of_any_size<Kernel>, teams, portable_team_size, scratch_bytes, kernel);
  }

  template <class Kernel>
  void start(void (*function)(Kernel), int teams, int threads, int scratch_bytes,
             Kernel& kernel) const {
    Kokkos::Profiling::pushRegion("atomicheck::reduce_by_key");
    // With <<<>>> only cudaGetLastError tells of a failure, and it would take the application's.
    void* arguments[] = {&kernel};
    const cudaError_t error =
        cudaLaunchKernel(function, teams, threads, arguments, scratch_bytes, exec.cuda_stream());
    Kokkos::Profiling::popRegion();
    require(error);
  }

  // All of it, since another host thread may be launching this kernel with another size. A thread
  // of its own does it, because cudaFuncSetAttribute clears the error that its caller has pending.
  void allow_all_scratch(const void* function) const {
    const auto allow = [function, device = exec.cuda_device(), bytes = most_scratch_bytes()] {
      require(cudaSetDevice(device));
      require(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    };
    std::async(std::launch::async, allow).get();
  }

  static void require(cudaError_t error) {
    if (error != cudaSuccess)
      throw std::runtime_error(std::string("atomicheck::reduce_by_key: ") +
                               cudaGetErrorString(error));
  }
};

}  // namespace atomicheck::detail::keyed
#endif
