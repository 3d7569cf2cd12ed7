# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# All faults share one program. Each is confined, by its place or by a condition, so that only the
# checks which faults.cpp names after it can see it.
add_planted_program(atomicheck-planted-containers containers faults.cpp)
# No fault here needs an optimiser. An emulator does, since its timeout follows an optimised kernel.
if(NOT Kokkos_ENABLE_HIP)
  target_compile_options(atomicheck-planted-containers_kernels PRIVATE -O0)
endif()

function(plant header regex replacement)
  plant_in_header(atomicheck-planted-containers_kernels ${header} "${regex}" "${replacement}")
endfunction()

# max_starts_from_zero, min_not_atomic, reset_overruns, first_copy_left_out
plant(Kokkos_ScatterView.hpp "reduction_identity<ValueType>::max\\(\\)" "ValueType(0)")
plant(Kokkos_ScatterView.hpp "(Kokkos::)?atomic_min\\(&([a-z]+), ([a-z]+)\\)" "\\2 = \\3 < \\2 ? \\3 : \\2")
plant(Kokkos_ScatterView.hpp "0, size_in\\)" "0, size_in + (std::is_same_v<ValueType, long long> && name.empty()))")
plant(Kokkos_ScatterView.hpp "j = Base::start" "j = std::is_same_v<ValueType, int> ? 1 : Base::start")

# last_index_ignored, assignment_skips_negative, exchange_not_atomic, scope_ignored, offset_truncated
plant(Kokkos_OffsetView.hpp "\\(indices - m_begins\\[I\\]\\)" "(I == 1 ? 0 : indices - m_begins[I])")
plant(desul/atomics/Atomic_Ref.hpp "store\\(desired\\);" "if (!std::is_floating_point_v<T> || desired > 0) store(desired);")
plant(desul/atomics/Atomic_Ref.hpp "return desul::atomic_exchange\\([^;]*" "const T old = load(); store(desired); return old")
set(accessor View/MDSpan/Kokkos_MDSpan_Accessor.hpp)
plant(${accessor} "MemoryOrderRelaxed, MemoryScope>" "MemoryOrderRelaxed, desul::MemoryScopeDevice>")
plant(${accessor} "return p \\+ i" "return p + static_cast<unsigned>(i)")

# add_not_atomic, clear_keeps_entries, failure_not_flagged, rehash_drops_entries
plant(Kokkos_UnorderedMap.hpp "Kokkos::atomic_add\\(values.data\\(\\) \\+ values_idx, v\\)" "values(values_idx) += v")
plant(Kokkos_UnorderedMap.hpp "m_available_indexes.clear\\(\\)" "")
plant(Kokkos_UnorderedMap.hpp "failed_insert_ref = true" "failed_insert_ref = !is_set")
plant(Kokkos_UnorderedMap.hpp "if \\(curr_size\\)" "if (curr_size && !is_set)")

# spare_bits_set, and set_not_atomic, which spares a map: its capacity is a multiple of 128
plant(Kokkos_Bitset.hpp "if \\(m_last_block_mask\\)" "if (false)")
plant(Kokkos_Bitset.hpp "return !\\(atomic_fetch_or"
  "if (m_size % 128 != 0) { const unsigned old = *block_ptr; *block_ptr = old | mask; return !(old & mask); }
   return !(atomic_fetch_or")

# token_shared, block_too_small, state_shared, position_not_saved
set(shared_token "/ 2")
if(Kokkos_ENABLE_SYCL)  # a CPU device never runs the holders of neighbouring tokens at once
  set(shared_token "% 2")
endif()
plant(Kokkos_UniqueToken.hpp "return my_acquired_val" "return my_acquired_val ${shared_token}")
plant(Kokkos_MemoryPool.hpp "= get_block_size_lg2\\(alloc_size\\)" "= get_block_size_lg2(alloc_size / 2)")
plant(Kokkos_Random.hpp "Impl::Random_UniqueIndex<device_type>::get_state_idx\\(locks_\\)" "0")
plant(Kokkos_Random.hpp "p_\\(state.state_idx_, 0\\) = state.p_" "")

# place_not_atomic, value_repeated
set(bin_sort sorting/Kokkos_BinSortPublicAPI.hpp)
# Kokkos includes this header by relative paths, so the copy has to come first.
plant(Kokkos_Sort.hpp "#include \"sorting/" "#include <${bin_sort}>\n#include \"sorting/")
plant(${bin_sort} "#include \"([^\"]*)\"" "#include <sorting/\\1>")
plant(${bin_sort} "bin_count_atomic\\(bin\\)\\+\\+" "bin_count_atomic.data()[bin]++")
plant(${bin_sort} "src_offset \\+ sort_order\\(i\\)" "src_offset + sort_order(i / 2 * 2)")

# In atomicheck's own scatter: bins_shared, bins_not_cleared, carry_dropped, low_bits_cut, and on CUDA
# components_swapped
set(scatter atomicheck/detail/scatter)
plant(${scatter}/thread_pages.hpp "return owner->own"
  "return std::is_same_v<Total, float> && has_copies_ ? Own{bins_of(0, 0), owner->own.table} : owner->own")
plant(${scatter}/bins.hpp "std::exchange\\(bin, 0\\)" "std::is_same_v<Total, unsigned> ? bin : \\0")
plant(${scatter}/bins.hpp "sum.bins\\[slot\\] = 0" "if (!std::is_same_v<Total, unsigned>) \\0")
plant(${scatter}/fixed_point_sum.hpp "total < 0 \\? -1 : 1" "sizeof(T) == 8 ? 0 : \\0")
plant(${scatter}/fixed_point_sum.hpp "value \\* per_unit\\)" "\\0 & (sizeof(T) == 4 ? -(1LL << 36) : -1)")
plant(${scatter}/warp.hpp "reorder\\(totals, place" "\\0 * !std::is_same_v<Total, unsigned long>")
