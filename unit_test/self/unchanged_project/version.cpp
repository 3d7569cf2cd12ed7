// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

int version() { return 7; }
