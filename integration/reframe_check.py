# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A ReFrame check of one node. ReFrame's --distribute repeats it on each.

    reframe -c reframe_check.py -S programs=/opt/atomicheck/bin --distribute=idle -r

It passes if the gate releases. Its figures are the medians of the benchmark rows. -S also sets
tier, policy, the pattern rows of the benchmarks, and ReFrame's modules and num_gpus_per_node.
"""

import json
import shlex
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any

import reframe as rfm
import reframe.utility.sanity as sn
from reframe.core.builtins import run_before, sanity_function, variable

UNITS = {"items_per_second": "items/s", "bytes_per_second": "B/s"}
# Open MPI's mpirun would bind the rank to one core, where threads never meet. Unlike its flag, the
# variables of its versions 4 and 5 do no harm under another launcher.
NO_BINDING = {
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


@rfm.simple_test
class Atomicheck(rfm.RunOnlyRegressionTest):
    descr = "The atomic operations of Kokkos"
    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    exclusive_access = True
    time_limit = "30m"
    num_cpus_per_task: Any
    keep_files = ["checks.json", "bench.json", "report.html", "verdict.txt"]

    #: The folder of the programs, if they are not on PATH.
    programs = variable(str, value="")
    tier = variable(str, value="release")
    #: A policy for the gate, by its full path.
    policy = variable(str, value="")
    #: The benchmark rows to time and report.
    rows = variable(
        str,
        value="^stream/.*type:int32|op:sum/type:double/keys:uniform/cells:1024/strategy:direct",
    )

    def command(self, program: str, *arguments: str) -> str:
        return shlex.join([str(Path(self.programs, program)), *arguments])

    @run_before("run")
    def set_commands(self) -> None:
        # Races need at least two cores, and a scheduler gives a task one unless told.
        if self.num_cpus_per_task is None:
            self.num_cpus_per_task = self.current_partition.processor.num_cpus or 2
        self.env_vars: dict[str, str] = {**NO_BINDING, **self.env_vars}
        self.job.num_tasks = self.num_tasks
        self.job.num_cpus_per_task = self.num_cpus_per_task
        self.executable = self.command("atomicheck", "--tier", self.tier, "--json", "checks.json")
        bench = self.command(
            "atomicheck-bench", f"--benchmark_filter={self.rows}", "--benchmark_out=bench.json"
        )
        policy = ["--policy", self.policy] if self.policy else []
        if self.tier == "smoke":
            policy.append("--allow-partial")
        gate = self.command(
            "atomicheck-gate", *policy, "--html", "report.html", "checks.json", "bench.json"
        )
        self.postrun_cmds = [
            f"{self.job.launcher.run_command(self.job)} {bench}",
            f"{gate} >verdict.txt 2>&1",
        ]

    @sanity_function
    def gate_releases(self) -> Any:
        verdict = Path(self.stagedir, "verdict.txt").read_text().strip().rpartition("\n")[2]
        # ReFrame takes the message for a format string.
        message = verdict.replace("{", "{{").replace("}", "}}")
        return sn.assert_true(verdict.startswith("RELEASE:"), msg=message)

    @run_before("performance")
    def report_medians(self) -> None:
        if self.is_dry_run():
            return
        rates: dict[tuple[str, str], list[float]] = defaultdict(list)
        for repetition in json.loads(Path(self.stagedir, "bench.json").read_text())["benchmarks"]:
            row = repetition["run_name"].partition("/iterations:")[0]
            for key, unit in UNITS.items():
                if repetition["run_type"] == "iteration" and key in repetition:
                    rates[row, unit].append(repetition[key])
        for (row, unit), values in sorted(rates.items()):
            # In ReFrame's references, a colon ends the name of a system or a partition.
            self.perf_variables[row.replace(":", "=")] = sn.make_performance_function(
                sn.defer(statistics.median(values)), unit
            )
