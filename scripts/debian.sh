# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# Installs the system's packages, and unpacks those of Debian unstable without installing them.

deps=$root/.deps
mapfile -t build_packages < <(awk '!/^#/ && $4 != "-" { gsub(",", "\n", $4); print $4 }' "$root/cmake/requirements.txt")
# Ninja's default of two more jobs than cores only costs memory.
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}

say() { printf 'run: %s\n' "$*" >&2; }
die() { say "$*"; exit 2; }
has() { command -v "$1" >/dev/null; }
has_apt() { has apt-get && has dpkg; }
is_root() { [ "$(id -u)" = 0 ]; }

as_root() { if is_root; then "$@"; else sudo "$@"; fi; }

install_packages() {
  # Elsewhere the user is told what is missing.
  has_apt || return 0
  local package missing=()
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "installing ${missing[*]}"
  as_root apt-get update -qq >&2 || say "some package lists could not be updated"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not install ${missing[*]}"
}

install_build_packages() { install_packages "${build_packages[@]}"; }

install_test_packages() {
  install_packages git pkgconf python3 libxml2-utils llvm binutils-aarch64-linux-gnu chromium libopenmpi-dev openmpi-bin
  has node || install_packages nodejs
}

# system_apt apt-get|apt-cache ARGUMENTS...: the system's sources, with lists that need no root.
system_apt() {
  "$1" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State::Lists="$deps/apt/system/lists" -o Dir::Cache="$deps/apt/system/cache" "${@:2}"
}

# namesakes APT_COMMAND... PACKAGE: the library that a -dev package is named after.
namesakes() {
  local package=${*: -1}
  [[ $package != *-dev ]] || "${@:1:$#-1}" apt-cache depends "$package" |
    awk -v stem="${package%-dev}" '$1 == "Depends:" && index($2, stem) == 1 { print $2 }'
}

# unpack_beside_system PACKAGES...: into .deps/debian, with what they need and the system lacks.
unpack_beside_system() {
  local state=$deps/apt/system packages=() package deb
  rm -rf "$state/debs"
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial" "$state/debs" "$deps/debian"
  system_apt apt-get update -qq >&2 || say "some package lists could not be updated"
  for package; do
    # An older release may not have all of them.
    system_apt apt-get install -s --no-install-recommends "$package" >"$state/plan" 2>&1 ||
      { say "apt does not offer $package"; continue; }
    mapfile -t -O ${#packages[@]} packages < <(
      echo "$package"
      namesakes system_apt "$package"
      awk '$1 == "Inst" && $3 !~ /^\[/ { print $2 }' "$state/plan")
  done
  [ ${#packages[@]} -gt 0 ] || return 1
  (cd "$state/debs" && system_apt apt-get download -qq "${packages[@]}" >&2) || die "cannot download $*"
  for deb in "$state"/debs/*.deb; do dpkg -x "$deb" "$deps/debian" || die "cannot unpack $deb"; done
  rm -r "$state/debs"
  say "unpacked $* into $deps/debian"
}

# file_of PACKAGE PATH: the system's copy of the package's file, or else an unpacked one.
file_of() {
  if [ -e "$2" ]; then
    echo "$2"
  elif [ -e "$deps/debian$2" ] || unpack_beside_system "$1"; then
    echo "$deps/debian$2"
  else
    die "cannot get $1"
  fi
}

debian_mirror() {
  local mirror=${ATOMICHECK_DEBIAN_MIRROR:-}
  # shellcheck disable=SC2016  # apt expands it
  local system=(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian')
  [ -n "$mirror" ] || mirror=$("${system[@]}" | head -n 1)
  [ -n "$mirror" ] || mirror=$(sed -n 's/^DEF_MIRROR="\(.*\)"$/\1/p' "$(file_of debootstrap /usr/sbin/debootstrap)")
  [ -n "$mirror" ] || die "found no Debian mirror; set ATOMICHECK_DEBIAN_MIRROR"
  echo "$mirror"
}

# private_apt SUITE ARCH apt-get|apt-cache ARGUMENTS...: with lists of its own, so the system's stay.
private_apt() {
  local state=$deps/apt/$1-$2
  "$3" -o APT::Architecture="$2" -o APT::Architectures="$2" -o APT::Sandbox::User="$(id -un)" \
    -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$state/cache" \
    "${@:4}"
}

# unpack_packages FOLDER SUITE ARCH PACKAGES...: each with the library that it is named after.
# The caller finishes the folder.
unpack_packages() {
  has_apt || die "Debian's packages need apt; set Kokkos_ROOT to your own Kokkos"
  local folder=$1 state=$deps/apt/$2-$3 apt=(private_apt "$2" "$3") packages=("${@:4}") keys mirror package deb
  keys=$(file_of debian-archive-keyring /usr/share/keyrings/debian-archive-keyring.gpg)
  mirror=$(debian_mirror)
  mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
  echo "deb [signed-by=$keys] $mirror $2 main" >"$state/sources.list"
  "${apt[@]}" apt-get update -qq --error-on=any >&2 || die "cannot read Debian $2 from $mirror"
  for package in "${@:4}"; do
    mapfile -t -O ${#packages[@]} packages < <(namesakes "${apt[@]}" "$package")
  done
  claim "$folder"
  rm -rf "$folder"
  mkdir -p "$folder/debs"
  (cd "$folder/debs" && "${apt[@]}" apt-get download -qq "${packages[@]}") || die "cannot download ${*:4}"
  for deb in "$folder"/debs/*.deb; do dpkg -x "$deb" "$folder"; done
  say "unpacked $4 $(dpkg -f "$folder/debs/$4"_*.deb Version) ($3) into $folder"
  rm -r "$folder/debs"
}

# unpack_kokkos FOLDER ARCH PACKAGE: leaves an ordinary install of Kokkos in FOLDER/usr.
unpack_kokkos() {
  [ ! -e "$1/unpacked" ] || return 0
  # The library needs a newer C library than a stable system has.
  unpack_packages "$1" unstable "$2" "$3" libc6 libstdc++6 libgcc-s1 libgomp1 libatomic1
  mend_kokkos "$1"
  touch "$1/unpacked"
  finish "$1"
}

unpack_default_kokkos() {
  unpack_kokkos "$deps/kokkos" "$(dpkg --print-architecture 2>/dev/null)" libkokkos-dev
}

# unpack_libraries FOLDER ARCH PACKAGES...: those of the system's own release, into FOLDER/libraries.
unpack_libraries() {
  [ ! -e "$1/libraries/unpacked" ] || return 0
  unpack_packages "$1/libraries" "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "${@:2}"
  touch "$1/libraries/unpacked"
  finish "$1/libraries"
}

# in_unstable PACKAGES COMMAND...: runs the command in a chroot of Debian unstable, which sees the
# checkout at its usual path. The mounts end with the command.
in_unstable() {
  local jail=$deps/unstable
  if [ ! -e "$jail/unpacked" ]; then
    install_packages debootstrap
    say "unpacking Debian unstable with $1 into $jail"
    claim "$jail"
    as_root rm -rf --one-file-system "$jail"
    as_root unshare --mount debootstrap --variant=minbase --include="${1// /,}" unstable "$jail" "$(debian_mirror)" \
      >"$deps/debootstrap.log" || die "debootstrap failed; see $deps/debootstrap.log"
    as_root touch "$jail/unpacked"
    finish "$jail"
  fi
  as_root mkdir -p "$jail$root"
  # shellcheck disable=SC2016  # the inner shell expands them
  as_root unshare --mount sh -c 'mount -t proc proc "$0/proc" && mount --bind "$1" "$0$1" && shift && exec chroot "$@"' \
    "$jail" "$root" --userspec="$(id -u):$(id -g)" "$jail" env -i PATH=/usr/bin ATOMICHECK_IN_UNSTABLE=1 \
    ATOMICHECK_ALL_KERNELS="${ATOMICHECK_ALL_KERNELS:-}" \
    CMAKE_ARGS="${CMAKE_ARGS:-}" CMAKE_BUILD_PARALLEL_LEVEL="$jobs" "${@:2}"
}

# The package's CMake files name the system's include folder, and two empty libraries that it leaves
# out. Programs must also start with the C library that was unpacked beside it.
mend_kokkos() {
  local targets lib loader
  targets=$(find "$1" -name KokkosTargets.cmake)
  lib=$(dirname "$(find "$1" -name libc.so.6)")
  loader=$(basename "$(find "$lib" -maxdepth 1 -name 'ld-linux*')")
  # shellcheck disable=SC2016  # CMake expands it
  sed -i 's|"/usr/include|"${_IMPORT_PREFIX}/include|' "$targets"
  printf '!<arch>\n' | tee "$lib/libkokkosalgorithms.a" >"$lib/libkokkossimd.a"
  # Beside Kokkos, CMake would warn that it hides the compiler's.
  mkdir "$lib/openmp"
  mv "$lib"/libgomp.so* "$lib/openmp"
  cat >>"$targets" <<CMAKE
get_target_property(_unpacked Kokkos::kokkoscore LOCATION)
get_filename_component(_unpacked "\${_unpacked}" DIRECTORY)
set(Kokkos_UNPACKED_LOADER "\${_unpacked}/$loader")
set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS
  "LINKER:--allow-shlib-undefined,--disable-new-dtags"
  "LINKER:--dynamic-linker=\${Kokkos_UNPACKED_LOADER}" "LINKER:-rpath=\${_unpacked}:\${_unpacked}/openmp")
CMAKE
}
