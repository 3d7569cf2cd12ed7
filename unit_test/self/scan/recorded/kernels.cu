// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The source of sm_90.txt and compute_90.txt: nvcc 13.0 -O2 -lineinfo, and cuobjdump.
__global__ void sum(double* cell, double x) { atomicAdd(cell + threadIdx.x, x); }
__global__ void product(int* cell, int x) {
  for (int old = *cell, seen; (seen = atomicCAS(cell, old, old * x)) != old;) old = seen;
}
// It finds its lock as desul does.
__global__ void locked(int* locks, double2* cell, double x) {
  int* lock = locks + (reinterpret_cast<size_t>(cell) >> 2 & 0x1ffff);
  while (atomicExch(lock, 1) != 0) {}
  *cell = {cell->x + x, cell->y + x};
  atomicExch(lock, 0);
}
