# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# Finds the user's Kokkos, and the compiler that goes with it.

# As CMake, module files, EasyBuild and Cray name them.
kokkos_variables=(Kokkos_ROOT Kokkos_DIR KOKKOS_ROOT KOKKOS_DIR KOKKOS_HOME KOKKOS_PATH EBROOTKOKKOS)
trilinos_variables=(Trilinos_ROOT Trilinos_DIR TRILINOS_ROOT TRILINOS_DIR EBROOTTRILINOS CRAY_TRILINOS_PREFIX_DIR)

# package_in FOLDER: the folder of KokkosConfig.cmake in an install or a build tree, of Kokkos or
# Trilinos, or beside TrilinosConfig.cmake.
package_in() {
  local folder beside=$1
  [ ! -e "$1/TrilinosConfig.cmake" ] || beside=$1/..
  for folder in "$1"{/cmake_packages/Kokkos,,/cmake/Kokkos} "$1"{,/[Kk]okkos*}/{lib64,lib,lib/*,share}/cmake/Kokkos \
    "$1"/{[Kk]okkos*,lib/*/trilinos/cmake/Kokkos} "$beside/Kokkos"; do
    if [ -r "$folder/KokkosConfig.cmake" ]; then
      realpath -- "$folder"
      return
    fi
  done
  return 1
}

# take_named SOURCE FOLDERS: a variable that is meant for Kokkos must lead to one.
take_named() {
  [ -n "$2" ] || return 1
  take_listed "$1" "$2" || die "$1 is '$2', which holds no KokkosConfig.cmake." \
    "Name an install or a build tree of a Kokkos that CMake built."
}

# take_listed SOURCE FOLDERS: the first Kokkos in a list with colons or semicolons.
take_listed() {
  local folders folder
  IFS=':;' read -ra folders <<<"$2"
  for folder in "$2" "${folders[@]}"; do
    if [ -n "$folder" ] && kokkos=$(package_in "$folder"); then
      kokkos_source=$1
      return
    fi
  done
  return 1
}

# A folder that was meant for Kokkos, but is mistyped, not mounted or built without CMake.
refuse_broken_prefixes() {
  local folders folder
  IFS=':;' read -ra folders <<<"$1"
  for folder in "${folders[@]}"; do
    if [ -e "$folder/include/Kokkos_Core.hpp" ] || [[ ${folder,,} =~ kokkos|trilinos && ! -r $folder ]]; then
      die "CMAKE_PREFIX_PATH has '$folder', which holds no KokkosConfig.cmake." \
        "Correct it, or remove it to test Debian's Kokkos."
    fi
  done
}

# Sets kokkos to the folder of its KokkosConfig.cmake, and kokkos_source to what named it. Both are
# empty if the user has none.
find_kokkos() {
  local name prefixes folders folder
  kokkos='' kokkos_source=''
  for name in Kokkos_DIR Kokkos_ROOT KOKKOS_ROOT; do
    ! take_named "$name in CMAKE_ARGS" "$(definition_of "$name" "${cmake_arguments[@]}")" || return 0
  done
  for name in "${kokkos_variables[@]}"; do
    ! take_named "$name" "${!name:-}" || return 0
  done
  prefixes="$(definition_of CMAKE_PREFIX_PATH "${cmake_arguments[@]}"):${CMAKE_PREFIX_PATH:-}"
  ! take_listed CMAKE_PREFIX_PATH "$prefixes" || return 0
  for name in "${trilinos_variables[@]}"; do
    ! take_named "$name" "${!name:-}" || return 0
  done
  refuse_broken_prefixes "$prefixes"
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do
    # CMake cannot use the Kokkos that Debian installs, until it is mended as the default one is.
    if [[ $folder == /*/bin ]] && ! { [ "$folder" = /usr/bin ] && has_apt; }; then
      ! take_listed PATH "${folder%/bin}" || return 0
    fi
  done
}

# recorded NAME: a fact that Kokkos wrote down when it was built.
recorded() {
  cat "$kokkos"/KokkosConfig{Version,Common,}.cmake 2>/dev/null |
    sed -n "s/^ *set *($1 \+\"\?\([^\")]*\)\"\?).*/\1/Ip" | head -n 1 || true
}

announce_kokkos() {
  local name other
  say "testing Kokkos $(recorded PACKAGE_VERSION) ($(recorded Kokkos_DEVICES)) in $kokkos, from $kokkos_source"
  for name in "${kokkos_variables[@]}"; do
    if [ -n "${!name:-}" ] && other=$(package_in "${!name}") && [ "$other" != "$kokkos" ]; then
      say "$name names another Kokkos, which is not tested: $other"
    fi
  done
}

# speaks_cxx20 COMMAND: it may have flags after it, as CXX may.
speaks_cxx20() {
  local command=("$1") folder code=0
  has "$1" || IFS=' ;' read -ra command <<<"$1"
  folder=$(mktemp -d)
  printf '#include <bit>\n#if __cpp_lib_bit_cast < 201806\n#error\n#endif\n' >"$folder/trial.cpp"
  (cd "$folder" && "${command[@]}" -std=c++20 -c trial.cpp) >/dev/null 2>&1 || code=1
  rm -rf "$folder"
  return "$code"
}

# The compiler that built Kokkos. For nvcc_wrapper that is the host's compiler: Kokkos's launcher
# sends nvcc the sources that need it, and the others compile faster without.
kokkos_compiler() {
  local built_by
  built_by=$(recorded Kokkos_CXX_COMPILER)
  [[ $built_by == */nvcc_wrapper ]] || { echo "$built_by"; return; }
  # shellcheck disable=SC2016  # the wrapper's own text
  built_by=$(sed -n 's/^host_compiler=\(${[A-Z_]*:-\)\?["'\'']\([^"'\'']*\).*/\2/p' "$built_by" 2>/dev/null) || true
  echo "${NVCC_WRAPPER_DEFAULT_COMPILER:-${built_by:-g++}}"
}

# Sets compiler, which is empty if there is none for C++20, and adds to build_arguments.
choose_compiler() {
  local own name
  compiler=$(definition_of CMAKE_CXX_COMPILER "${cmake_arguments[@]}")
  compiler=${compiler:-${CXX:-}}
  if [ -n "$compiler" ]; then
    speaks_cxx20 "$compiler" || die "'$compiler', from CXX or CMAKE_ARGS, is missing or cannot compile C++20"
    say "compiling with $compiler, as you asked"
    return
  fi
  if [[ " ${cmake_arguments[*]} " =~ CMAKE_TOOLCHAIN_FILE|\ --toolchain || -n ${CMAKE_TOOLCHAIN_FILE:-} ]]; then
    compiler='the toolchain file'
    return
  fi
  own=${kokkos:+$(kokkos_compiler)}
  for name in ${own:+"$own"} c++ g++ clang++; do
    if speaks_cxx20 "$name"; then
      compiler=$(command -v "$name")
      break
    fi
    [ "$name" != "$own" ] || say "Kokkos was built with $own, which is missing here or cannot compile C++20"
  done
  [ -n "$compiler" ] || return 0
  # Without a Kokkos of the user's, a build folder that they configured keeps its compiler.
  [[ -n $kokkos || $name != c++ ]] || return 0
  build_arguments+=(-DCMAKE_CXX_COMPILER="$compiler")
  if [ "$name" = "$own" ]; then say "compiling with $compiler, as Kokkos was"; else say "compiling with $compiler"; fi
}

# Kokkos looks for its nvcc scripts in its install folder, which a build tree does not have yet.
find_nvcc_scripts() {
  local sources
  [ "$(recorded Kokkos_CXX_COMPILER_ID)" = NVIDIA ] || return 0
  sources=$(cached "${kokkos%/cmake_packages/Kokkos}" Kokkos_SOURCE_DIR)
  [ -z "$sources" ] || build_arguments+=(-DKokkos_COMPILE_LAUNCHER="$sources/bin/kokkos_launch_compiler"
    -DKokkos_NVCC_WRAPPER="$sources/bin/nvcc_wrapper")
}
