# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# Provides what cmake/requirements.txt lists, without root: from Debian's packages or conda-forge's.

declare -A columns=([version]=2 [kind]=3 [debian]=4 [dnf]=5 [spack]=6 [conda]=7)

# column COLUMN NAMES...: the words that the table has for those names.
column() {
  awk -v column="${columns[$1]}" -v names=" ${*:2} " \
    'index(names, " " $1 " ") && $column != "-" { gsub(",", " ", $column); print $column }' \
    "$root/cmake/requirements.txt" | xargs -r
}

libraries() { awk '$3 == "library" || $3 == "optional" { print $1 }' "$root/cmake/requirements.txt"; }

has_recent_cmake() {
  has cmake && printf '%s\n' "$(column version cmake)" "$(cmake --version | awk '{ print $3; exit }')" | sort -CV
}

# Sets absent to the names that a build would not find, and blocking to those that it cannot do without.
look_for_requirements() {
  local generator name probe
  absent=() blocking=() unsearched=''
  generator=$(choose_generator "${cmake_arguments[@]}")
  [ -n "$compiler" ] || absent+=(compiler)
  has_recent_cmake || absent+=(cmake)
  [ -n "$generator" ] || absent+=(ninja-or-make)
  if [ ${#absent[@]} = 0 ]; then
    { mkdir -p "$build" && probe=$(mktemp -d "$build/probe.XXXXXX"); } || die "cannot write to $build; set BUILD_DIR to another folder"
    cmake -S "$root/scripts/probe" -B "$probe" "${cmake_arguments[@]}" "${build_arguments[@]}" -G "$generator" \
      >"$probe/log" 2>&1 || { cat "$probe/log" >&2; rm -rf "$probe"; die "CMake cannot start with these settings"; }
    mapfile -t absent <"$probe/absent"
    rm -rf "$probe"
  else
    unsearched=$(libraries | xargs)
    mapfile -t -O ${#absent[@]} absent < <(libraries)
  fi
  for name in "${absent[@]}"; do
    if [[ $(column kind "$name") != optional || " ${wanted[*]} " == *" $name "* ]]; then blocking+=("$name"); fi
  done
}

use_unpacked_packages() {
  local usr=$deps/debian/usr libraries
  [ -d "$usr" ] || return 0
  export PATH=$usr/bin:$PATH CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$usr
  # The tools need these. They are libraries that the system lacks, so they hide none of its own.
  for libraries in "$usr"/lib/*-linux-* "$deps"/debian/lib/*-linux-*; do
    [ ! -d "$libraries" ] || export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$libraries
  done
}

# Tools come first, since it takes them to look for the libraries.
unpack_absent() {
  local name names=() packages
  for name in "${absent[@]}"; do
    [[ $name == compiler || " $unsearched " == *" $name "* ]] || names+=("$name")
  done
  [ ${#names[@]} -gt 0 ] || return 0
  read -ra packages <<<"$(column debian "${names[@]}")"
  (unpack_beside_system "${packages[@]}") || return 0
  use_unpacked_packages
  look_for_requirements
}

# The environment has an OpenMP runtime and a libatomic too, which must not replace those that are
# to be tested. So the build sees only a part of it, in conda/used.
create_conda_environment() {
  local program=$1 all=$deps/conda/environment used=$deps/conda/used create=(env create --yes) part
  [[ $program != */conda ]] || create=(env create)  # old versions know no --yes
  say "creating $all with $program, from environment.yml"
  claim "$deps/conda"
  rm -rf "$deps/conda"
  mkdir -p "$deps/conda"
  # The program's own folder of packages may belong to root.
  CONDA_PKGS_DIRS=$deps/conda/packages MAMBA_ROOT_PREFIX=$deps/conda/root CONDA_ALWAYS_YES=true \
    "$program" "${create[@]}" --quiet --prefix "$all" --file "$root/environment.yml" >&2 ||
    { say "$program failed"; return 1; }
  mkdir -p "$used.new"/{bin,lib,share}
  ln -s "$all"/bin/{cmake,cpack,ctest,ninja} "$used.new/bin"
  # Which of these exist depends on the versions: some builds of a library have only headers.
  for part in "$all"/{include,{lib,share}/cmake,lib/lib{benchmark,fmt,gcc_s,gmock,gtest,pcre2-8,stdc++,tomlplusplus}*}; do
    [ ! -e "$part" ] || cp -a "$part" "$used.new${part#"$all"}" || die "cannot copy $part"
  done
  mv "$used.new" "$used"
  finish "$deps/conda"
}

use_conda_environment() {
  local used=$deps/conda/used
  [ -d "$used" ] || return 0
  # First, since one folder holds the headers of all libraries, and would hide any others'.
  export PATH=$used/bin:$PATH CMAKE_PREFIX_PATH=$used${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  # Its libraries need the C++ library beside them, which may be newer than the compiler's and
  # than a module's in LD_LIBRARY_PATH.
  export LDFLAGS="${LDFLAGS:-} -Wl,--allow-shlib-undefined -Wl,--disable-new-dtags"
}

describe_requirement() {
  case $1 in
    compiler) echo "a C++20 compiler, such as GCC 11 or later" ;;
    ninja-or-make) echo "Ninja or Make" ;;
    Kokkos) echo "Kokkos $(column version "$1") or later; if you have one, set Kokkos_ROOT to it" ;;
    GTest) echo "GoogleTest $(column version "$1") or later (needed only for --gtest flags and the suite's own tests)" ;;
    benchmark) echo "Google Benchmark $(column version "$1") or later (needed only for the benchmarks)" ;;
    *) echo "$1 $(column version "$1") or later" ;;
  esac
}

refuse_for_absent() {
  local name packages
  {
    echo "run: these are missing:"
    for name in "${absent[@]}"; do echo "  $(describe_requirement "$name")"; done
    [ -z "$unsearched" ] || echo "Without the tools, the libraries could not be looked for; you may have some."
    echo "Any one of these lines installs them:"
    ! has_apt || echo "  sudo apt-get install $(column debian "${absent[@]}")"
    echo "  sudo dnf install $(column dnf "${absent[@]}")"
    packages=$(column spack "${absent[@]}")
    echo "  spack install $packages && spack load $packages"
    echo "  conda install -c conda-forge $(column conda "${absent[@]}")"
    echo "With conda or micromamba on PATH, ./run gets all but Kokkos and the compiler by itself."
  } >&2
  exit 2
}

# provide_requirements [OPTIONAL_NAMES]: those named are needed this time.
provide_requirements() {
  local wanted=("$@") absent blocking unsearched program name
  use_unpacked_packages
  use_conda_environment
  look_for_requirements
  if [ ${#blocking[@]} -gt 0 ] && has_apt; then
    [ -z "$unsearched" ] || unpack_absent
    [ ${#blocking[@]} = 0 ] || [ -n "$unsearched" ] || unpack_absent
    forget_configuration "$build"
  fi
  if [[ ${#blocking[@]} -gt 0 && -n $compiler && ! -d $deps/conda/used ]] && { [ -n "$kokkos" ] || has_apt; } &&
    program=$(conda_program) && create_conda_environment "$program"; then
    use_conda_environment
    look_for_requirements
    forget_configuration "$build"
  fi
  if [ -z "$kokkos" ] && ! has_apt; then
    absent=(Kokkos "${absent[@]}")
    blocking+=(Kokkos)
  fi
  [ ${#blocking[@]} = 0 ] || refuse_for_absent
  for name in "${absent[@]}"; do say "going on without $(describe_requirement "$name")"; done
}
