name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    strategy:
      fail-fast: false
      matrix:
        steps: [test lint, sanitize, faults, i386, arm64, ppc64le, kokkos4, clang, cuda, hip, sycl, scan]
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The hip lane mounts /proc and the checkout in a chroot.
      options: --privileged
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates bzip2 curl
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - if: contains(fromJSON('["test lint", "cuda", "sycl", "scan"]'), matrix.steps)
        uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: cuda
          create-args: -c conda-forge cuda-nvcc=13.0 cuda-cudart-dev=13.0 cuda-cccl=13.0
      - if: matrix.steps == 'cuda' || matrix.steps == 'scan'
        run: echo "CUDA_HOME=$MAMBA_ROOT_PREFIX/envs/cuda" >> "$GITHUB_ENV"
      - run: .ci/run ${{ matrix.steps }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: results ${{ matrix.steps }}
          path: build/*/results.json
          if-no-files-found: ignore
