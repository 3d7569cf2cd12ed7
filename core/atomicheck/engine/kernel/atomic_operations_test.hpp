// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>

#include "atomicheck/engine/kernel/launch.hpp"
#include "atomicheck/model/arithmetic.hpp"
#include "atomicheck/subject/subject.hpp"

namespace atomicheck::detail {

template <class S, class T>
ATOMICHECK_OUT_OF_LINE T call_subject(SubjectParameters subject, Call call, T* cell,
                                      const T& operand, const T& expected) {
  return subject.as<S>().apply(call, cell, operand, expected);
}

// Makes one call per thread on a cell of its own, and counts the results that are not the model's.
template <class S, class T>
struct AtomicOperationsTest {
  using Arguments = CaseTable;

  KOKKOS_FUNCTION static void run(const CaseTable& table, int index, Tally& tally) {
    std::byte* slot = table.slots + std::size_t{1} * index * table.slot_size;
    T* cell = reinterpret_cast<T*>(slot + table.cell_offset);
    T& returned = static_cast<T*>(table.returned)[index];
    returned = call_subject<S>(table.subject, table.call, cell, at(table.operands, index),
                               at(table.expected, index));

    bool right =
        same_bits(*cell, at(table.want_stored, index)) &&
        (table.call.form == Form::discard || same_bits(returned, at(table.want_returned, index)));
    for (int byte = 0; byte < table.slot_size; ++byte) {
      const bool in_cell = byte >= table.cell_offset && byte < table.cell_offset + int{sizeof(T)};
      right = right && (in_cell || slot[byte] == guard_byte);
    }
    tally.count += right ? 0 : 1;
  }

  KOKKOS_FUNCTION static const T& at(const void* values, int index) {
    return static_cast<const T*>(values)[index];
  }
};

template <class Execution, class S, class T>
std::uint64_t run_cases(const CaseTable& table) {
  return launch_test<Execution, AtomicOperationsTest<S, T>>("atomicheck::values", table.cases,
                                                            table)
      .count;
}

}  // namespace atomicheck::detail
