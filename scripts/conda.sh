# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# shellcheck shell=bash
# Gets programs from conda-forge.

conda_program() {
  local program
  for program in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
    ! type -P -- "$program" || return 0
  done
  return 1
}

# conda_packages FOLDER PACKAGES...
conda_packages() {
  local program
  [ ! -e "$1/unpacked" ] || return 0
  program=$(conda_program) || die "micromamba or conda is needed, for ${*:2}"
  claim "$1"
  rm -rf "$1"
  "$program" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2 ||
    die "could not install ${*:2}"
  touch "$1/unpacked"
  finish "$1"
}
