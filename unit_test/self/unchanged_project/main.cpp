// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <cstdio>

int solve();
int version();

int main() { std::printf("version %d counts %d\n", version(), solve()); }
