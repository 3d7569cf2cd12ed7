# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The code of Kokkos and desul that the suite claims to check, as g++ compiles it for OpenMP."""

from __future__ import annotations

import re

# Each part has patterns of headers, and of the functions in them. See Statement.context.
PARTS = {
    "atomics": {
        "Kokkos_Atomics_Desul_Wrapper.hpp": "",
        "desul/atomics/*.hpp": "",
        "View/Kokkos_ViewAtomic.hpp": "",
        "View/MDSpan/Kokkos_MDSpan_Accessor.hpp": "^AtomicAccessorRelaxed::",
    },
    "ScatterView": {"Kokkos_ScatterView.hpp": ""},
    "UnorderedMap": {"Kokkos_UnorderedMap.hpp": "", "impl/Kokkos_UnorderedMap_impl.hpp": ""},
    "Bitset": {"Kokkos_Bitset.hpp": "", "impl/Kokkos_Bitset_impl.hpp": ""},
    "MemoryPool": {"Kokkos_MemoryPool.hpp": ""},
    "UniqueToken": {
        "Kokkos_UniqueToken.hpp": "",
        "Kokkos_AcquireUniqueTokenImpl.hpp": "",
        "OpenMP/Kokkos_OpenMP_UniqueToken.hpp": "",
        "impl/Kokkos_ConcurrentBitset.hpp": "",
    },
    # The suite says nothing of the numbers themselves: their generators, seeding or distributions.
    "random pools": {
        "Kokkos_Random.hpp": r"^Random_(\w+_Pool|UniqueIndex)::(?!.*void \w*init\w*\()"
    },
    "BinSort": {"sorting/Kokkos_Bin*PublicAPI.hpp": "", "sorting/impl/*BinSortImpl.hpp": ""},
}

# Code that no program can run through Kokkos's interface on OpenMP: a pattern, and the reason.
CANNOT_RUN = {
    r"^MemoryPool::.* if \(!accessible\)": "for memory that the host cannot access",
    r"^concurrent_bitset::.* int set\(|^UnorderedMapPrint::": "internal, and Kokkos never calls it",
    r"^Dummy16ByteValue::|^_(load|store)_fetch_operator::|##_atomic_(load|store)\(": "for devices",
    r"void \w+_lock_arrays\w*\(": "compiled into Kokkos's library",
    r"void deep_copy\(ConstBitset<": "does not compile",
}
OLDER_VIEW = r"^Atomic(DataElement|ViewDataHandle)::"


def why_it_cannot_run(context: str, has_older_view: bool) -> str | None:
    if not has_older_view and re.search(OLDER_VIEW, context):
        return "of the older View, which this Kokkos does not use"
    return next((why for pattern, why in CANNOT_RUN.items() if re.search(pattern, context)), None)
