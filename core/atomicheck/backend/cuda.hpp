// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <Kokkos_Core.hpp>

#define ATOMICHECK_VENDOR(NAME) cuda##NAME
#define ATOMICHECK_VENDOR_ATTRIBUTE(NAME) cudaDevAttr##NAME

#include "atomicheck/backend/gpu_runtime.hpp"

namespace atomicheck::detail {

// The desul of Kokkos 5.2 has no sequentially consistent load or store of a lock-free type.
#if __has_include(<desul/atomics/Load_And_Store_CUDA.hpp>)
template <class T>
inline constexpr bool cuda_has_seq_cst_accesses = requires(T* cell, desul::MemoryOrderSeqCst order,
                                                           desul::MemoryScopeDevice scope) {
  desul::Impl::device_atomic_load(cell, order, scope);
  desul::Impl::device_atomic_store(cell, *cell, order, scope);
};
#else
template <class T>
inline constexpr bool cuda_has_seq_cst_accesses = true;
#endif

struct CudaBackend : GpuBackend {
  template <class T>
  static constexpr bool has_seq_cst_accesses = cuda_has_seq_cst_accesses<T>;
  static constexpr bool has_unsafe_add = false;

  using Bfloat16 = __nv_bfloat16;
  using Bfloat162 = __nv_bfloat162;

  static void describe(Environment& environment) {
    const int driver = driver_version();
    environment.device = bus_address();
    environment.gpu = Kokkos::Cuda().cuda_device_prop().name;
    environment.driver = "CUDA " + dotted(driver / 1000, driver % 1000 / 10, driver % 10);
  }

  static bool has_one_multiprocessor() { return attribute(cudaDevAttrMultiProcessorCount) == 1; }

  static bool is_device_memory(const void* address) {
    cudaPointerAttributes attributes{};
    if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) forget_error();
    return attributes.type != cudaMemoryTypeUnregistered;
  }

  static bool shares_atomics_with_host(Memory memory) {
    return memory != Memory::own &&
           attribute(memory == Memory::managed ? cudaDevAttrConcurrentManagedAccess
                                               : cudaDevAttrHostNativeAtomicSupported) != 0;
  }

  static Link link_to_peer(const std::string& address) {
    if (address == bus_address()) return Link::local;
    const std::optional<int> peer = device_at(address);
    if (!peer) return Link::unknown;
    return has_atomics_on(*peer) ? Link::coherent : Link::no_atomics;
  }

  template <class Bits>
  __device__ static Bits exchange(Bits* bits, Bits wanted) {
    Bits old = 0;
    if constexpr (sizeof(Bits) == 2) {
      // Clang 19 has no atomicCAS of this width (llvm#99646).
      for (Bits seen = 0;; old = seen) {
        asm volatile("atom.cas.b16 %0, [%1], %2, %3;"
                     : "=h"(seen)
                     : "l"(bits), "h"(old), "h"(wanted)
                     : "memory");
        if (seen == old) break;
      }
    } else {
      old = atomicExch(bits, wanted);
    }
    return old;
  }

#ifdef __CUDA_ARCH__
  KOKKOS_FUNCTION static std::uint64_t multiprocessor_bit() {
    unsigned number = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
    return std::uint64_t{1} << (number % 64);
  }

  // desul's lock loop deadlocks when two groups of one warp's lanes are in it at once
  // (docs/findings.md). One check provokes that, and all others keep clear of it by this class.
  class Lockstep {
   public:
    // Where all lanes that will take part are still together.
    KOKKOS_FORCEINLINE_FUNCTION explicit Lockstep(bool wanted)
        : lanes_(wanted ? __activemask() : 0) {}

    template <class Body>
    KOKKOS_FORCEINLINE_FUNCTION void in_turns(int kind, const Body& body) const {
      unsigned waiting = lanes_;
      do {
        const bool mine = lanes_ == 0 || kind == __shfl_sync(lanes_, kind, __ffs(waiting) - 1);
        if (mine) body();
        if (lanes_ != 0) waiting &= ~__ballot_sync(lanes_, mine);
      } while (waiting != 0);
    }

   private:
    unsigned lanes_;
  };

  struct Warp {
    KOKKOS_FUNCTION static int size() { return warpSize; }
    KOKKOS_FUNCTION static int lane() {
      return static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x) % warpSize;
    }
    KOKKOS_FUNCTION static bool is_whole() { return __activemask() == 0xffffffff; }
    KOKKOS_FUNCTION static bool is_first_on(const void* cell) {
      const auto address = reinterpret_cast<unsigned long long>(cell);
      return __ffs(static_cast<int>(__match_any_sync(__activemask(), address))) - 1 == lane();
    }
    KOKKOS_FUNCTION static bool may_be_scratch(const void* cell) { return __isShared(cell) != 0; }
    KOKKOS_FUNCTION static bool is_in_three_dimensional_block() { return blockDim.z > 1; }
  };
#endif
};

using DeviceBackend = CudaBackend;

}  // namespace atomicheck::detail
