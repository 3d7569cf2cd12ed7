// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#include <Kokkos_Core.hpp>

#define ATOMICHECK_VENDOR(NAME) hip##NAME
#define ATOMICHECK_VENDOR_ATTRIBUTE(NAME) hipDeviceAttribute##NAME

#include "atomicheck/backend/gpu_runtime.hpp"

namespace atomicheck::detail {

struct HipBackend : GpuBackend {
  static constexpr bool has_caller_scope = false;  // its native updates do not compile
  static constexpr bool has_unsafe_add = true;
  static constexpr bool has_fine_grained_memory = true;

  using Bfloat16 = __hip_bfloat16;
  using Bfloat162 = __hip_bfloat162;

  static void describe(Environment& environment) {
    const int driver = driver_version();
    const hipDeviceProp_t& properties = Kokkos::HIP().hip_device_prop();
    environment.device = bus_address();
    environment.gpu = std::string(properties.name) + " (" + properties.gcnArchName + ')';
    environment.gpu_emulator = loaded_gpu_emulator();
    environment.driver = "HIP " + dotted(driver / 10000000, driver / 100000 % 100, driver % 100000);
  }

  static std::string architecture() { return Kokkos::HIP().hip_device_prop().gcnArchName; }

  static bool has_one_multiprocessor() {
    return attribute(hipDeviceAttributeMultiprocessorCount) == 1;
  }

  static bool is_device_memory(const void* address) {
    hipPointerAttribute_t attributes{};
    if (hipPointerGetAttributes(&attributes, address) != hipSuccess) forget_error();
    return attributes.devicePointer != nullptr;
  }

  static std::string lacks(Memory memory) {
    // hipExtMallocWithFlags would quietly give coarse-grained memory.
    if (memory == Memory::fine_device && attribute(hipDeviceAttributeFineGrainSupport) == 0) {
      return "the device has no fine-grained memory of its own";
    }
    return GpuBackend::lacks(memory == Memory::fine_managed ? Memory::managed : memory);
  }

  // Unlike CUDA's, this attribute says only that the link has PCIe's three atomics.
  static bool shares_atomics_with_host(Memory /*memory*/) {
    return attribute(hipDeviceAttributeHostNativeAtomicSupported) != 0;
  }

  // The driver gives the host direct access on an MI300A, and where Infinity Fabric leads to it.
  static Link link_to_host() {
    const bool coherent = attribute(hipDeviceAttributeIntegrated) != 0 ||
                          attribute(hipDeviceAttributeDirectManagedMemAccessFromHost) != 0;
    return coherent ? Link::coherent : Link::pcie_atomics;
  }

  static Link link_to_peer(const std::string& address) {
    constexpr std::uint32_t infinity_fabric = 4;  // HSA_AMD_LINK_INFO_TYPE_XGMI
    if (address == bus_address()) return Link::local;
    const std::optional<int> peer = device_at(address);
    if (!peer) return Link::unknown;
    std::uint32_t type = 0;
    std::uint32_t hops = 0;
    require(hipExtGetLinkTypeAndHopCount(device(), *peer, &type, &hops));
    if (type == infinity_fabric) return Link::coherent;
    return has_atomics_on(*peer) ? Link::pcie_atomics : Link::no_atomics;
  }

  static std::shared_ptr<std::byte> allocate(Memory memory, std::size_t size) {
    void* start = nullptr;
    switch (memory) {
      case Memory::fine_device: start = allocate_fine_grained(size); break;
      case Memory::fine_managed: require(hipMallocManaged(&start, size)); break;
      case Memory::fine_pinned: require(hipHostMalloc(&start, size, hipHostMallocDefault)); break;
      default: return GpuBackend::allocate(memory, size);
    }
    return {static_cast<std::byte*>(start), [memory](std::byte* own) {
              static_cast<void>(memory == Memory::fine_pinned ? hipHostFree(own) : hipFree(own));
            }};
  }

  static SharedAllocation allocate_for_processes(std::size_t size, Memory memory = Memory::own) {
    return memory == Memory::fine_device ? with_handle(allocate_fine_grained(size))
                                         : GpuBackend::allocate_for_processes(size);
  }

  template <class Bits>
  __device__ static Bits exchange(Bits* bits, Bits wanted) {
    return __hip_atomic_exchange(bits, wanted, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  }

#ifdef __HIP_DEVICE_COMPILE__
  // The number's low bits count the compute units of an engine, and its high bits the engines.
  KOKKOS_FUNCTION static std::uint64_t multiprocessor_bit() {
#ifdef __GFX12__
    // HIP 6.4's __smid reads a register that means something else here. These are bits 10 to 20 of
    // HW_ID1, which is register 23.
    const unsigned number = __builtin_amdgcn_s_getreg((11 - 1) << 11 | 10 << 6 | 23);
#else
    const unsigned number = __smid();
#endif
    return std::uint64_t{1} << (number % 61);
  }

  struct Warp : HostBackend::Warp {
    KOKKOS_FUNCTION static int size() { return warpSize; }
    KOKKOS_FUNCTION static int lane() { return static_cast<int>(__lane_id()); }
    KOKKOS_FUNCTION static bool is_whole() {
      return static_cast<int>(__popcll(__ballot(1))) == size();
    }
    KOKKOS_FUNCTION static bool is_first_on(const void* cell) {
      const auto address = reinterpret_cast<unsigned long long>(cell);
      const int leader =
          static_cast<int>(__ffsll(static_cast<unsigned long long>(__ballot(1)))) - 1;
      return __shfl(address, leader) != address || lane() == leader;
    }
    KOKKOS_FUNCTION static bool is_in_three_dimensional_block() { return blockDim.z > 1; }
  };
#endif

 private:
  static void* allocate_fine_grained(std::size_t size) {
    void* start = nullptr;
    require(hipExtMallocWithFlags(&start, size, hipDeviceMallocFinegrained));
    return start;
  }
};

using DeviceBackend = HipBackend;

}  // namespace atomicheck::detail
