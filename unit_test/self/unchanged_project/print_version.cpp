// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <cstdio>

int version();

int main() { std::printf("version %d\n", version()); }
