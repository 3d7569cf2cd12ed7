// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/hardware/memory_promises.hpp"

#include <algorithm>
#include <array>

#include "atomicheck/hardware/amd_generation.hpp"

namespace atomicheck::detail {
namespace promises {
namespace {

using Is = MemoryPromise::Is;

// Each column of the table is a set of the values of one enumeration.
template <class... Values>
constexpr unsigned set_of(Values... values) {
  return ((1U << static_cast<unsigned>(values)) | ...);
}

constexpr unsigned any = ~0U;

constexpr unsigned mi100 = set_of(AmdGeneration::gfx908);
constexpr unsigned mi200 = set_of(AmdGeneration::gfx90a);
constexpr unsigned gfx10 = set_of(AmdGeneration::gfx10);
constexpr unsigned gfx11 = set_of(AmdGeneration::gfx11);
// What their link cannot carry, the older ones drop, and the newer ones do as a load and a store.
constexpr unsigned older_amd = set_of(AmdGeneration::gfx906) | mi100 | mi200 | gfx10 | gfx11;
constexpr unsigned newer_amd = set_of(AmdGeneration::gfx942, AmdGeneration::gfx12);
// Those whose promises are not in the table.
constexpr unsigned unknown_amd = set_of(AmdGeneration::gfx125, AmdGeneration::unknown);
constexpr unsigned amd = older_amd | newer_amd | unknown_amd;
constexpr unsigned not_amd = set_of(AmdGeneration::unknown) << 1;

// By HIP's "Coherence control". Kokkos asks for coarse grain in Kokkos_HIP_Space.cpp, and
// hipHostRegister for fine grain in hip_memory.cpp of ROCm's clr.
constexpr unsigned coarse = set_of(Memory::own, Memory::managed, Memory::pinned);
constexpr unsigned fine = ~coarse;
constexpr unsigned on_device = set_of(Memory::own);

constexpr unsigned pcie = set_of(Link::pcie_atomics);
constexpr unsigned no_atomics = set_of(Link::no_atomics);
constexpr unsigned unknown_link = set_of(Link::unknown);

constexpr unsigned node = set_of(Scope::node, Scope::system);

constexpr unsigned half_add = set_of(AtomicInstruction::half_add);
constexpr unsigned float_add = set_of(AtomicInstruction::float_add);
constexpr unsigned double_add = set_of(AtomicInstruction::double_add);
constexpr unsigned float_min_max = set_of(AtomicInstruction::float_min_max);
constexpr unsigned double_min_max = set_of(AtomicInstruction::double_min_max);
constexpr unsigned other_integer = set_of(AtomicInstruction::other_integer);
constexpr unsigned lock_free = ~set_of(AtomicInstruction::none);
constexpr unsigned not_in_pcie =
    lock_free & ~set_of(AtomicInstruction::swap, AtomicInstruction::integer_add);

constexpr const char* rocm = "ROCm, \"Hardware atomics operation support\"";
constexpr const char* libcudacxx = "libcu++, \"Memory model\"";

constexpr MemoryPromise atomic{Is::atomic, "", ""};
constexpr MemoryPromise coarse_grain{
    Is::device_scope,
    "Coarse-grained memory, which Kokkos's spaces are, is atomic only within one GPU: allocate "
    "fine-grained memory with HIP",
    rocm};
constexpr MemoryPromise real_dropped{
    Is::no_operation,
    "In fine-grained memory this GPU drops the floating-point instruction, which the compiler may "
    "choose: use Kokkos's spaces, or a compare-exchange loop",
    rocm};
constexpr MemoryPromise dropped_by_pcie{
    Is::no_operation,
    "PCIe carries only integer add, exchange and compare-exchange, and this GPU drops the rest: "
    "use Kokkos's spaces, or a compare-exchange loop",
    rocm};
constexpr MemoryPromise all_dropped{
    Is::no_operation, "The link carries no atomics, and this GPU drops them: use Kokkos's spaces",
    rocm};
constexpr MemoryPromise emulated_for_pcie{
    Is::device_scope,
    "PCIe carries only integer add, exchange and compare-exchange, and the other side sees the "
    "rest as a load and a store: use a compare-exchange loop",
    rocm};
constexpr MemoryPromise all_emulated{
    Is::device_scope,
    "The link carries no atomics, so the other side sees each as a load and a store", rocm};
constexpr MemoryPromise new_target{
    Is::unknown, "atomicheck does not know what this GPU does in fine-grained memory", rocm};
constexpr MemoryPromise hidden_peer{
    Is::unknown,
    "The link is not known, because the other rank's GPU is hidden from this one: let each rank "
    "see all GPUs",
    "the runtime's list of devices"};
constexpr MemoryPromise no_peer_atomics{
    Is::device_scope, "The link between the two GPUs has no native atomics", libcudacxx};
constexpr MemoryPromise no_host_atomics{
    Is::unshared, "the device shares no atomics with the host in this memory", libcudacxx};

struct Row {
  unsigned architectures;
  unsigned memories;
  unsigned links;
  unsigned scopes;
  unsigned instructions;
  const MemoryPromise& promise;
};

// The first row that matches holds. NVIDIA's rows also serve any backend that only says whether
// it shares atomics with the host.
// clang-format off
constexpr std::array table{
    //  GPU          memory     link          scope  instruction
    Row{amd,         coarse,    any,          node,  any,                                                coarse_grain},
    Row{mi100,       fine,      any,          any,   half_add | float_add,                               real_dropped},
    Row{mi200,       fine,      any,          any,   half_add | float_add | double_add | double_min_max, real_dropped},
    Row{gfx10,       fine,      any,          any,   float_min_max | double_min_max,                     real_dropped},
    Row{gfx11,       fine,      any,          any,   float_add | float_min_max,                          real_dropped},
    Row{older_amd,   fine,      pcie,         any,   other_integer,                                      dropped_by_pcie},
    Row{older_amd,   fine,      no_atomics,   any,   lock_free,                                          all_dropped},
    Row{newer_amd,   fine,      pcie,         node,  not_in_pcie,                                        emulated_for_pcie},
    Row{newer_amd,   fine,      no_atomics,   node,  any,                                                all_emulated},
    Row{unknown_amd, fine,      any,          any,   lock_free,                                          new_target},
    Row{any,         any,       unknown_link, node,  any,                                                hidden_peer},
    Row{not_amd,     on_device, no_atomics,   node,  any,                                                no_peer_atomics},
    Row{not_amd,     any,       no_atomics,   node,  any,                                                no_host_atomics},
    Row{any,         any,       any,          any,   any,                                                atomic},
};
// clang-format on

bool matches(const Row& row, const MemoryAccess& access) {
  const unsigned architecture =
      access.architecture.empty() ? not_amd : set_of(amd_generation(access.architecture));
  return (row.architectures & architecture) != 0 && (row.memories & set_of(access.memory)) != 0 &&
         (row.links & set_of(access.link)) != 0 && (row.scopes & set_of(access.scope)) != 0 &&
         (row.instructions & set_of(access.instruction)) != 0;
}

AtomicInstruction of_integer(Op op) {
  switch (op) {
    case Op::add:
    case Op::inc: return AtomicInstruction::integer_add;
    case Op::sub:
    case Op::dec:
    case Op::min:
    case Op::max:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::inc_mod:
    case Op::dec_mod: return AtomicInstruction::other_integer;
    default: return AtomicInstruction::swap;
  }
}

AtomicInstruction of_real(const Component& component, Op op) {
  constexpr int bhalf_digits = 8;
  if (is_additive(op)) {
    return component.size == 8                ? AtomicInstruction::double_add
           : component.size == 4              ? AtomicInstruction::float_add
           : component.digits == bhalf_digits ? AtomicInstruction::bhalf_add
                                              : AtomicInstruction::half_add;
  }
  if (op != Op::min && op != Op::max) return AtomicInstruction::swap;
  return component.size == 8 ? AtomicInstruction::double_min_max : AtomicInstruction::float_min_max;
}

}  // namespace
}  // namespace promises

AtomicInstruction instruction_for(const std::string& subject, const TypeModel& type, Op op) {
  if (subject == "native_safe") return AtomicInstruction::swap;  // as HIP says of safeAtomicAdd
  const bool is_native = subject.starts_with("native");
  if (!is_native && type.may_need_lock()) return AtomicInstruction::none;
  if (type.kind == Kind::integer) return promises::of_integer(op);
  // The vendor's functions also take pairs of halves.
  return type.kind == Kind::real || is_native ? promises::of_real(type.component, op)
                                              : AtomicInstruction::swap;
}

const MemoryPromise& promise_of(const MemoryAccess& access) {
  const auto holds = [&](const promises::Row& row) { return promises::matches(row, access); };
  return std::find_if(promises::table.begin(), promises::table.end(), holds)->promise;
}

}  // namespace atomicheck::detail
