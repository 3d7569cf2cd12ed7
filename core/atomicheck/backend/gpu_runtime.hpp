// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What CUDA and HIP spell alike but for a prefix. Their headers define that before this one.

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>

#include "atomicheck/backend/host.hpp"

namespace atomicheck::detail {

template <class T>
__device__ T global_device_cell;

struct GpuBackend : HostBackend {
  static constexpr bool is_gpu = true;

  using ManagedSpace = Kokkos::SharedSpace;
  using PinnedSpace = Kokkos::SharedHostPinnedSpace;

  static void require(ATOMICHECK_VENDOR(Error_t) status) {
    if (status != ATOMICHECK_VENDOR(Success)) {
      forget_error();
      throw std::runtime_error(ATOMICHECK_VENDOR(GetErrorString)(status));
    }
  }

  static int warp_size() { return attribute(ATOMICHECK_VENDOR_ATTRIBUTE(WarpSize)); }

  static std::string lacks(Memory memory) {
    if (memory == Memory::managed && attribute(ATOMICHECK_VENDOR_ATTRIBUTE(ManagedMemory)) == 0) {
      return "the device has no managed memory";
    }
    if (memory == Memory::registered &&
        attribute(ATOMICHECK_VENDOR_ATTRIBUTE(HostRegisterSupported)) == 0) {
      return "the device cannot register host memory";
    }
    return {};
  }

  static std::byte* host_address(std::byte* start) {
    const auto found = registered_.find(start);
    return found == registered_.end() ? start : found->second;
  }

  static std::shared_ptr<std::byte> allocate(Memory memory, std::size_t size) {
    switch (memory) {
      case Memory::managed: return allocate_in<ManagedSpace>(size);
      case Memory::pinned: return allocate_in<PinnedSpace>(size);
      case Memory::registered: return allocate_registered(size);
      default: return HostBackend::allocate(memory, size);
    }
  }

  static std::size_t free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    require(ATOMICHECK_VENDOR(MemGetInfo)(&free, &total));
    return free;
  }

  // Kokkos may allocate from a pool, which has no handle. The driver frees this at exit.
  static SharedAllocation allocate_for_processes(std::size_t size,
                                                 Memory /*memory*/ = Memory::own) {
    void* start = nullptr;
    require(ATOMICHECK_VENDOR(Malloc)(&start, size));
    return with_handle(start);
  }

  static std::byte* open_allocation(std::span<const std::byte> bytes) {
    void* start = nullptr;
    ATOMICHECK_VENDOR(IpcMemHandle_t) handle;
    std::memcpy(&handle, bytes.data(), sizeof handle);
    require(ATOMICHECK_VENDOR(IpcOpenMemHandle)(&start, handle,
                                                ATOMICHECK_VENDOR(IpcMemLazyEnablePeerAccess)));
    return static_cast<std::byte*>(start);
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t fetch_add(std::uint32_t* word,
                                                             std::uint32_t value) {
    KOKKOS_IF_ON_HOST((return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);))
    KOKKOS_IF_ON_DEVICE((return atomicAdd(word, value);))
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T* global_cell(T* /*otherwise*/) {
    KOKKOS_IF_ON_HOST((return &global_host_cell<T>;))
    KOKKOS_IF_ON_DEVICE((return &global_device_cell<T>;))
  }

 protected:
  // Kokkos would take it for an error of its next launch.
  static void forget_error() { static_cast<void>(ATOMICHECK_VENDOR(GetLastError)()); }

  static int driver_version() {
    int version = 0;
    require(ATOMICHECK_VENDOR(DriverGetVersion)(&version));
    return version;
  }

  static std::string bus_address() {
    std::array<char, 32> bus{};
    require(ATOMICHECK_VENDOR(DeviceGetPCIBusId)(bus.data(), int{bus.size()}, device()));
    return bus.data();
  }

  static SharedAllocation with_handle(void* start) {
    ATOMICHECK_VENDOR(IpcMemHandle_t) handle;
    require(ATOMICHECK_VENDOR(IpcGetMemHandle)(&handle, start));
    const auto bytes = std::as_bytes(std::span(&handle, 1));
    return {static_cast<std::byte*>(start), {bytes.begin(), bytes.end()}};
  }

  // Nothing for a GPU that is hidden from this process.
  static std::optional<int> device_at(const std::string& address) {
    int number = 0;
    const auto status = ATOMICHECK_VENDOR(DeviceGetByPCIBusId)(&number, address.c_str());
    if (status == ATOMICHECK_VENDOR(Success)) return number;
    forget_error();
    return std::nullopt;
  }

  static bool has_atomics_on(int peer) {
    int value = 0;
    require(ATOMICHECK_VENDOR(DeviceGetP2PAttribute)(
        &value, ATOMICHECK_VENDOR(DevP2PAttrNativeAtomicSupported), device(), peer));
    return value != 0;
  }

  static int device() {
    int number = 0;
    require(ATOMICHECK_VENDOR(GetDevice)(&number));
    return number;
  }

  static int attribute(decltype(ATOMICHECK_VENDOR_ATTRIBUTE(WarpSize)) which) {
    int value = 0;
    require(ATOMICHECK_VENDOR(DeviceGetAttribute)(&value, which, device()));
    return value;
  }

 private:
  static std::shared_ptr<std::byte> allocate_registered(std::size_t size) {
    constexpr std::size_t largest_page = 65536;
    size = (size + largest_page - 1) / largest_page * largest_page;
    void* host = std::aligned_alloc(largest_page, size);
    void* mapped = nullptr;
    require(ATOMICHECK_VENDOR(HostRegister)(host, size, ATOMICHECK_VENDOR(HostRegisterMapped)));
    require(ATOMICHECK_VENDOR(HostGetDevicePointer)(&mapped, host, 0));
    registered_[static_cast<std::byte*>(mapped)] = static_cast<std::byte*>(host);
    return {static_cast<std::byte*>(mapped), [host](std::byte* start) {
              registered_.erase(start);
              static_cast<void>(ATOMICHECK_VENDOR(HostUnregister)(host));
              std::free(host);
            }};
  }

  // The host's address by the device's. HIP maps registered memory at another one.
  static inline std::map<std::byte*, std::byte*> registered_;
};

}  // namespace atomicheck::detail
