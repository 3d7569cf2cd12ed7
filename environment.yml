# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# All that a build needs besides the Kokkos and the compiler that it is to test.
name: atomicheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake >=3.22
  - ninja
  - fmt >=9
  - nlohmann_json >=3.11
  - cli11 >=2.1
  - tomlplusplus >=3.3
  - pcre2 >=10.32
  - gtest >=1.12
  - gmock >=1.12
  - benchmark >=1.7
