# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# Configures and builds with CMake.

# Sets cmake_arguments to the words of CMAKE_ARGS. Quotes and backslashes keep spaces in a word, as
# in a shell, but nothing is expanded.
split_cmake_arguments() {
  cmake_arguments=()
  [[ ${CMAKE_ARGS:-} == *[![:space:]]* ]] || return 0
  if xargs true <<<"$CMAKE_ARGS" 2>/dev/null; then
    mapfile -d '' cmake_arguments < <(xargs printf '%s\0' <<<"$CMAKE_ARGS")
  else  # a lone quote is part of a word
    read -ra cmake_arguments <<<"$CMAKE_ARGS"
  fi
}

# definition_of VARIABLE [ARGUMENTS]: the last value that -D gives it.
definition_of() {
  local value='' previous='' argument
  for argument in "${@:2}"; do
    [ "$previous" != -D ] || argument=-D$argument
    [[ $argument != -D"$1"[:=]* ]] || value=${argument#*=}
    previous=$argument
  done
  printf '%s' "$value"
}

# cached BUILD_FOLDER VARIABLE
cached() { sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt" 2>/dev/null || true; }

# choose_generator [ARGUMENTS]: the user's, or Ninja, or Make.
choose_generator() {
  local generator=${CMAKE_GENERATOR:-} previous='' argument
  for argument; do
    [ "$previous" != -G ] || generator=$argument
    [[ $argument != -G?* ]] || generator=${argument#-G}
    previous=$argument
  done
  if [ -n "$generator" ]; then
    echo "$generator"
  elif has ninja || has ninja-build; then
    echo Ninja
  elif has make || has gmake; then
    echo 'Unix Makefiles'
  fi
}

# refuse_another_build BUILD_FOLDER: CMake would replace the files of that build.
refuse_another_build() {
  local file
  if [ -e "$1/CMakeCache.txt" ]; then
    [ "$(cached "$1" CMAKE_PROJECT_NAME)" = atomicheck ] || [ "$(cached "$1" CMAKE_HOME_DIRECTORY)" -ef "$root" ] ||
      die "$1 holds the build of another project; set BUILD_DIR to another folder"
  elif [ ! -d "$1/CMakeFiles" ]; then
    for file in Makefile build.ninja compile_commands.json; do
      [ ! -e "$1/$file" ] || die "CMake would replace $1/$file; set BUILD_DIR to another folder"
    done
  fi
}

# forget_configuration BUILD_FOLDER: a cache that someone else has set up or edited is kept aside.
forget_configuration() { clear_away "$1" "$1/CMakeCache.txt"; }

# configure PRESET BUILD_FOLDER KOKKOS_FOLDER [ARGUMENTS]
configure() {
  local preset=$1 build=$2 kokkos=$3 generator compiler settings record='' code=0
  split_cmake_arguments
  local arguments=("${cmake_arguments[@]}" "${@:4}") last_settings=$build/$records/settings
  generator=$(choose_generator "${arguments[@]}")
  compiler=$(definition_of CMAKE_CXX_COMPILER "${arguments[@]}")
  compiler=${compiler:-${CXX:-}}
  settings=$(printf '%q\n' "${CXX:-}" "${CXXFLAGS:-}" "${cmake_arguments[@]}")
  # CMake would go on with the first Kokkos that it found and the flags of an earlier run, and refuses
  # another generator. Given another compiler, it forgets all other arguments.
  if [ "$(cached "$build" Kokkos_ROOT)" != "$kokkos" ] || [ "$(cached "$build" CMAKE_GENERATOR)" != "$generator" ] ||
    [[ -e $last_settings && $(<"$last_settings") != "$settings" ]] ||
    { [ -n "$compiler" ] && ! same_program "$compiler" "$(cached "$build" CMAKE_CXX_COMPILER)"; }; then
    forget_configuration "$build"
  fi
  mkdir -p "$build/$records"
  echo "$settings" >"$last_settings"
  # A cache with someone's own settings remains theirs.
  [ ! -e "$build/CMakeCache.txt" ] || record=$(record_of "$build" "$build/CMakeCache.txt")
  CMAKE_GENERATOR='' cmake -S "$root" -B "$build" --preset "$preset" --log-level=WARNING \
    "${arguments[@]}" -G "$generator" -DKokkos_ROOT:PATH="$kokkos" >/dev/null || code=$?
  if [[ -e $build/CMakeCache.txt && (-z $record || -e $record) ]]; then record "$build" "$build/CMakeCache.txt"; fi
  [ "$code" = 0 ] || die "could not configure $build"
}

# same_program COMMAND PATH: the command may have flags after it, as CXX may.
same_program() { [ "$(command -v "$1" || command -v "${1%%[ ;]*}")" = "$(command -v "$2")" ]; }

# compile BUILD_FOLDER [TARGETS]
compile() {
  cmake --build "$1" --parallel "$jobs" --target "${@:2}" >&2 || die "the build failed"
}
