// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

static_assert(__cplusplus == 201703L, "reduce_by_key and Scatter must need only C++17");
