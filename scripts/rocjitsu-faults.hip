// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Shows the faults of AMD's emulator rocjitsu without Kokkos, and exits with 1 if any is there.
//   hipcc -std=c++20 -O2 --offload-arch=gfx942 --offload-arch=gfx1100 rocjitsu-faults.hip
// It is not for hardware, which ends a program at a misaligned or null address.

#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <thread>

namespace {

void require(hipError_t error) {
  if (error == hipSuccess) return;
  std::fprintf(stderr, "%s\n", hipGetErrorString(error));
  std::exit(2);
}

// Zeroes that both the host and the device can reach, until the program ends.
template <class T>
T* pinned(int count = 1) {
  T* values = nullptr;
  require(hipHostMalloc(&values, count * sizeof(T)));
  std::fill_n(values, count, T());
  return values;
}

template <class Body>
__global__ void kernel(Body body) {
  body();
}

template <class Body>
void start(int blocks, Body body, hipStream_t stream = nullptr) {
  kernel<<<blocks, 1, 0, stream>>>(body);
  require(hipGetLastError());
}

template <class Body>
void run(int blocks, Body body) {
  start(blocks, body);
  require(hipDeviceSynchronize());
}

// The operands come from memory, so that the compiler cannot compute the result.
template <class T, class Function>
T on_device(T first, T second, Function function) {
  T* values = pinned<T>(2);
  values[0] = first;
  values[1] = second;
  run(1, [=] __device__ { values[0] = function(values[0], values[1]); });
  return values[0];
}

bool compute_units_have_one_id() {
  int units = 0;
  require(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
  const int blocks = 4 * units;
  unsigned* ids = pinned<unsigned>(blocks);
  run(blocks, [=] __device__ { ids[blockIdx.x] = __smid(); });
  return units > 1 && std::set(ids, ids + blocks).size() == 1;
}

// Two blocks draw tickets, and each gets long runs of them.
bool time_slices_are_long() {
  constexpr int draws = 2000;
  int* next = pinned<int>();
  int* owners = pinned<int>(2 * draws);
  run(2, [=] __device__ {
    for (int draw = 0; draw < draws; ++draw) owners[atomicAdd(next, 1)] = blockIdx.x;
  });
  const auto runs = std::unique(owners, owners + 2 * draws) - owners;
  return 2 * draws / runs > 32;
}

bool division_is_wrong() {
  const auto divide = [] __device__(float a, float b) { return a / b; };
  bool is_wrong = false;
  for (const float a : {1e-44F, 1e-38F, 1.0F, 3e38F}) {
    for (const float b : {1e-44F, 1e-38F, 3.0F, 3e38F})
      is_wrong |= on_device(a, b, divide) != a / b;
  }
  return is_wrong;
}

bool atomics_lose_updates_of_the_host() {
  constexpr unsigned device_adds = 20000;
  unsigned* sum = pinned<unsigned>();
  start(1, [=] __device__ {
    for (unsigned add = 0; add < device_adds; ++add) atomicAdd_system(sum, 1U);
  });
  unsigned host_adds = 0;
  while (hipStreamQuery(nullptr) == hipErrorNotReady) {
    for (int add = 0; add < 1000; ++add, ++host_adds) ++std::atomic_ref(*sum);
  }
  require(hipDeviceSynchronize());
  return *sum != host_adds + device_adds;
}

bool queues_share_private_memory() {
  int* changed = pinned<int>();
  for (int mark = 1; mark <= 2; ++mark) {
    hipStream_t stream = nullptr;
    require(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    const auto watch_own_words = [=] __device__ {
      volatile int own[64];
      for (volatile int& word : own) word = mark;
      for (int look = 0; look < 10000; ++look) {
        if (own[look % 64] != mark) *changed = 1;
      }
    };
    start(1, watch_own_words, stream);
  }
  require(hipDeviceSynchronize());
  return *changed != 0;
}

bool packed_add_misreads_scalar_registers() {
  const float2 sum = on_device(float2(1, 2), float2(10, 20), [] __device__(float2 a, float2 b) {
#ifdef __gfx942__
    asm("v_pk_add_f32 %0, %0, %1"
        : "+v"(reinterpret_cast<double&>(a))
        : "s"(reinterpret_cast<double&>(b)));
#else
    a += b;
#endif
    return a;
  });
  return sum != float2(11, 22);
}

bool packed_half_add_is_a_floats() {
  __half2* cell = pinned<__half2>();
  *cell = __floats2half2_rn(1, 2);
  run(1, [=] __device__ { unsafeAtomicAdd(cell, __floats2half2_rn(10, 20)); });
  return __low2float(*cell) != 11 || __high2float(*cell) != 22;
}

bool shared_atomic_overwrites_v0() {
  return 7 != on_device(7, 1, [] __device__(int kept, int operand) {
           __shared__ int cell;
           cell = 100;
           asm volatile(
               "v_mov_b32 v0, %0\n"
               "ds_add_u32 %1, %2\n"
               "s_waitcnt lgkmcnt(0)\n"
               "v_mov_b32 %0, v0"
               : "+v"(kept)
               : "v"((__attribute__((address_space(3))) int*)&cell), "v"(operand)
               : "v0", "memory");
           return kept;
         });
}

bool shared_compare_exchange_swaps_operands() {
  return 2 != on_device(1, 2, [] __device__(int expected, int desired) {
           __shared__ int cell;
           cell = expected;
           __syncthreads();
           atomicCAS(&cell, expected, desired);
           __syncthreads();
           return cell;
         });
}

bool integer_clamp_is_ignored() {
  return 0 != on_device(1U, 2U, [] __device__(unsigned a, unsigned b) {
           asm("v_sub_u32_e64 %0, %0, %1 clamp" : "+v"(a) : "v"(b));
           return a;
         });
}

// The conversion has a constant of type double, of which an instruction holds the upper half.
bool negative_double_converts_wrongly() {
  return on_device(-5.0, -5.0, [] __device__(double value, double whole) {
           return static_cast<long long>(value) == static_cast<int>(whole) ? 1.0 : 0.0;
         }) == 0;
}

bool bit_reversal_sets_the_condition() {
  return 0 != on_device(0, 0, [] __device__(int /*first*/, int /*second*/) {
           int condition = 0;
           asm("s_cmp_eq_u32 0, 1\n"
               "s_brev_b32 %0, 1\n"
               "s_cselect_b32 %0, 1, 0"
               : "=s"(condition)
               :
               : "scc");
           return condition;
         });
}

bool byte_of_scalar_register_is_misread() {
  return 0x12 != on_device(0, 0x1234, [] __device__(int byte, int word) {
#ifdef __gfx942__
           asm("v_mov_b32_sdwa %0, %1 src0_sel:BYTE_1" : "=v"(byte) : "s"(word));
#else
           byte = word >> 8;
#endif
           return byte;
         });
}

// On gfx1100 it is a register like any other.
bool s102_moves_private_memory() {
  return 1 != on_device(1, 2, [] __device__(int first, int second) {
           volatile int own[2] = {first, second};
           int seen = own[0];
#ifdef __gfx1100__
           asm volatile(
               "s_xor_b32 s102, s102, 4\n"
               "scratch_load_b32 %0, %1, off\n"
               "s_waitcnt vmcnt(0)\n"
               "s_xor_b32 s102, s102, 4"
               : "=v"(seen)
               : "v"((__attribute__((address_space(5))) volatile int*)own)
               : "s102", "scc", "memory");
#endif
           return seen;
         });
}

// With 32 lanes, the compiler uses vcc_hi as an ordinary register.
bool comparison_clears_vcc_hi() {
  return 7 != on_device(7, 0, [] __device__(int first, int second) {
#ifdef __gfx1100__
           asm volatile(
               "v_readfirstlane_b32 vcc_hi, %0\n"
               "v_cmp_eq_u32_e32 vcc_lo, %0, %1\n"
               "v_mov_b32 %0, vcc_hi"
               : "+v"(first)
               : "v"(second)
               : "vcc");
#endif
           return first + second;
         });
}

// Kokkos numbers the threads of a block by y.
bool thread_index_y_is_lost() {
  constexpr int threads = 4;
  int* seen = pinned<int>(threads);
  kernel<<<1, dim3(1, threads)>>>([=] __device__ { seen[threadIdx.y] = 1; });
  require(hipDeviceSynchronize());
  return std::count(seen, seen + threads, 1) != threads;
}

// Each of two blocks stores to its own word and loads the other's, with no fence. They often run
// at once, so that both see 1, and yet never both see 0.
bool stores_are_never_delayed() {
  constexpr int rounds = 20000;
  struct Round {
    int arrived, words[2], seen[2];
  };
  Round* all = pinned<Round>(rounds);
  run(2, [=] __device__ {
    for (volatile Round* round = all; round != all + rounds; ++round) {
      atomicAdd(const_cast<int*>(&round->arrived), 1);
      for (int look = 0; look < 1000 && round->arrived < 2; ++look) continue;
      round->words[blockIdx.x] = 1;
      round->seen[blockIdx.x] = round->words[1 - blockIdx.x];
    }
  });
  const auto both_saw = [&](int value) {
    return std::count_if(all, all + rounds, [&](const Round& round) {
      return round.seen[0] == value && round.seen[1] == value;
    });
  };
  return both_saw(1) > 100 && both_saw(0) == 0;
}

bool atomic_raises_no_error(void* cell) {
  start(1, [=] __device__ { atomicAdd(static_cast<unsigned long long*>(cell), 1ULL); });
  return hipDeviceSynchronize() == hipSuccess;
}

bool misaligned_atomic_works() { return atomic_raises_no_error(pinned<int>(3) + 1); }
bool null_address_works() { return atomic_raises_no_error(nullptr); }

// Nothing runs after this fault, so it comes last.
bool waiting_for_a_stream_hangs() {
  hipStream_t stream = nullptr;
  require(hipStreamCreate(&stream));
  int* count = pinned<int>();
  const auto count_up = [=] __device__ {
    for (int add = 0; add < 100000; ++add) atomicAdd(count, 1);
  };
  start(1, count_up, stream);
  start(1, count_up);  // the null stream waits for the other
  // The count stands still for good once the emulator has seen the second launch.
  for (int last = -1, now = 0; now != last; now = std::atomic_ref(*count).load()) {
    last = now;
    std::this_thread::sleep_for(std::chrono::seconds(2));
  }
  return hipStreamQuery(stream) == hipErrorNotReady;
}

}  // namespace

int main() {
  const struct {
    const char* id;
    bool (*shows)();
  } faults[] = {{"rocjitsu-has-one-hardware-id", compute_units_have_one_id},
                {"rocjitsu-has-long-time-slices", time_slices_are_long},
                {"rocjitsu-divides-wrongly", division_is_wrong},
                {"rocjitsu-loses-host-updates", atomics_lose_updates_of_the_host},
                {"rocjitsu-shares-private-memory", queues_share_private_memory},
                {"rocjitsu-misreads-scalar-pairs", packed_add_misreads_scalar_registers},
                {"rocjitsu-adds-halves-as-a-float", packed_half_add_is_a_floats},
                {"rocjitsu-overwrites-v0", shared_atomic_overwrites_v0},
                {"rocjitsu-swaps-ds-cmpst", shared_compare_exchange_swaps_operands},
                {"rocjitsu-ignores-clamp", integer_clamp_is_ignored},
                {"rocjitsu-misreads-double-literals", negative_double_converts_wrongly},
                {"rocjitsu-sets-scc-in-s-brev", bit_reversal_sets_the_condition},
                {"rocjitsu-misreads-scalar-bytes", byte_of_scalar_register_is_misread},
                {"rocjitsu-misuses-s102", s102_moves_private_memory},
                {"rocjitsu-clears-vcc-hi", comparison_clears_vcc_hi},
                {"rocjitsu-loses-thread-index-y", thread_index_y_is_lost},
                {"rocjitsu-never-delays-a-store", stores_are_never_delayed},
                {"rocjitsu-allows-misalignment", misaligned_atomic_works},
                {"rocjitsu-allows-null", null_address_works},
                {"rocjitsu-hangs-between-streams", waiting_for_a_stream_hangs}};
  bool any = false;
  for (const auto& fault : faults) {
    const bool shows = fault.shows();
    std::printf("%-34s %s\n", fault.id, shows ? "SHOWS" : "does not show");
    any |= shows;
  }
  std::fflush(stdout);
  std::_Exit(any ? 1 : 0);  // the runtime would wait for a stream that hangs
}
