#!/bin/bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Checks each node of a Slurm job, and ends in the gate's verdict. Submit it from the checkout, with
# Kokkos_ROOT set and the libraries where CMake finds them. The command line overrides the sizes:
#   sbatch --nodes=200 --gpus-per-task=1 integration/validate.sbatch
#SBATCH --job-name=atomicheck --nodes=1 --ntasks-per-node=1 --cpus-per-task=2 --time=1:00:00
set -eu
build=build/slurm
results=results-$SLURM_JOB_ID
mkdir "$results"

cmake -S . -B "$build" -DKokkos_ROOT="${Kokkos_ROOT:?}" -DATOMICHECK_SELF_TESTS=OFF
cmake --build "$build" --parallel "$SLURM_CPUS_PER_TASK" --target atomicheck atomicheck-bench atomicheck-gate

# A bad node must not stop the others. The gate judges what they leave.
each_rank() { srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit=0 --wait=0 "$@" || true; }
each_rank "$build/bin/atomicheck" --json "$results/checks-%r.json"
each_rank "$build/bin/atomicheck-bench" --datatype int32 --benchmark_out="$results/bench-%r.json"

printf 'require_tier = "release"\n' >"$results/policy.toml"
"$build/bin/atomicheck-gate" --policy "$results/policy.toml" --html "$results/report.html" "$results"/*.json
