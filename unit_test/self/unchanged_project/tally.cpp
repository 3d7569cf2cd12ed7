// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

void tally(int* cell) { ++*cell; }
