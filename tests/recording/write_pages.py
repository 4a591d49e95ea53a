"""Writes exercise 5's pages from what record.sh left in a folder.

Every name, figure and instruction is the tool's own. This only chooses which to show.
"""

import csv
import hashlib
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Row = dict[str, str]

# The same for every kernel, so that the choice gives nothing away.
LINES = [
    "Duration",
    "DRAM Throughput",
    "L2 Cache Throughput",
    "L1/TEX Cache Throughput",
    "Compute (SM) Throughput",
    "Registers Per Thread",
    "Static Shared Memory Per Block",
    "Theoretical Occupancy",
    "Achieved Occupancy",
    "Avg. Not Predicated Off Threads Per Warp",
    "dram__bytes.sum",
    "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
    "sm__inst_executed_pipe_fma.avg.pct_of_peak_sustained_active",
    "sm__inst_executed_pipe_xu.avg.pct_of_peak_sustained_active",
    "smsp__inst_executed.sum",
    "smsp__inst_executed_op_global_ld.sum",
    "smsp__inst_executed_op_global_red.sum",
    "smsp__inst_executed_op_local_ld.sum",
    "smsp__inst_executed_op_shared_ld.sum",
    "smsp__inst_executed_pipe_fp64.sum",
]
STALLS = 2
EXCERPT = 14  # instructions
# An excerpt is where the warps wait, and shows memory and arithmetic rather than addresses.
SASS_WORK = re.compile(r"\b((LD|ST)[GSL]|REDG|F2F|[FD](ADD|MUL|FMA))\b")
ISA_WORK = re.compile(r"(global|scratch|ds)_|v_\w+_f(16|32|64)|s_waitcnt vm")


class Report(NamedTuple):
    card: str
    details: list[Row]
    source: str


def export(folder: Path, *options: str) -> str:
    command = ["ncu", "--import", str(folder / "programs.ncu-rep"), "--csv", *options]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def table(text: str) -> list[Row]:
    return list(csv.DictReader(text.splitlines()))


def number(row: Row, column: str) -> float:
    return float(row[column].replace(",", ""))


def summary(details: list[Row]) -> list[str]:
    named = {row["Metric Name"]: row for row in reversed(details)}
    stalls = [row for name, row in named.items() if name.startswith("Stall ")]
    stalls.sort(key=lambda row: -number(row, "Metric Value"))
    first = details[0]
    return [f"grid {first['Grid Size']}, block {first['Block Size']}"] + [
        f"{row['Metric Name']:<69}{row['Metric Value']:>10} {row['Metric Unit']}".rstrip()
        for row in [named[name] for name in LINES] + stalls[:STALLS]
    ]


def excerpt(lines: list[str], worth: Callable[[slice], float]) -> list[str]:
    """The first of the stretches that are worth most."""
    starts = range(max(len(lines) - EXCERPT, 0) + 1)
    start = max(starts, key=lambda start: worth(slice(start, start + EXCERPT)))
    end = start + EXCERPT
    return ["..."] * (start > 0) + lines[start:end] + ["..."] * (end < len(lines))


def sass(source: str, launch: int) -> list[str]:
    kernel = next(
        part for part in source.split('"Kernel Name","') if part.startswith(f"p{launch}::")
    )
    rows = [
        row for row in table(kernel.split("\n", 1)[1]) if number(row, "Instructions Executed") > 0
    ]
    samples = [number(row, "# Samples") for row in rows]
    lines = [
        f"{count / sum(samples):7.1%} {row['Avg. Predicated-On Threads Executed']:>6}"
        f"  {' '.join(row['Source'].split())}"
        for row, count in zip(rows, samples, strict=True)
    ]
    worth = [
        count / sum(samples) + 0.02 * bool(SASS_WORK.search(row["Source"]))
        for row, count in zip(rows, samples, strict=True)
    ]
    return ["samples  lanes  instruction", *excerpt(lines, lambda part: sum(worth[part]))]


def isa(assembly: str, launch: int) -> list[str]:
    namespace = f"p{launch}"
    kernel = assembly[assembly.index(f"\n_ZN{len(namespace)}{namespace}") :]
    body = kernel[: kernel.rindex("\n", 0, kernel.index(".section"))].splitlines()[2:]
    lines = [code for line in body if (code := line.split(";")[0].strip())]
    work = [line.split()[0] if ISA_WORK.match(line) else "" for line in lines]
    usage = re.findall(r"^; ((?:NumVgprs|ScratchSize|LDSByteSize): \d+)", kernel, re.MULTILINE)[:3]
    return ["; " + ", ".join(usage), *excerpt(lines, lambda part: len(set(work[part]) - {""}))]


def version(folder: Path, tool: str, pattern: str) -> str:
    return str(re.findall(pattern, (folder / f"{tool}.txt").read_text())[0])


def block(lines: list[str]) -> str:
    return "\n".join(["```", *lines, "```"])


def page(folder: Path, launch: int, program: Path, report: Report) -> str:
    code = program.read_text()
    about = " ".join(line[3:] for line in code[: code.index("#include")].splitlines())
    details = [row for row in report.details if row["ID"] == str(launch)]
    checksum = re.findall(r"checksum \S+", (folder / "output.txt").read_text())[launch]
    ncu = version(folder, "ncu", r"Version (\d+\.\d+)")
    nvcc = version(folder, "nvcc", r"release (\d+\.\d+)")
    clang = version(folder, "hipcc", r"clang version (\d+)")
    return f"""# {program.stem}

{about}

## The profile

Recorded by Nsight Compute {ncu} on an {report.card}.

{block(summary(details))}

## NVIDIA's SASS

From nvcc {nvcc}, in the same recording.

{block(sass(report.source, launch))}

## AMD's ISA

Compiled for gfx942 (an MI300X) by hipcc with clang {clang}, and not run.

{block(isa((folder / "programs.isa").read_text(), launch))}

[Exercise 5](../../exercises/05_read_a_profile.md) has the key.
The source is [{program.name}]({program.name}).

<!-- From `make recordings`: {checksum}, source {hashlib.sha256(code.encode()).hexdigest()[:12]} -->
"""


def main() -> None:
    folder = Path(sys.argv[1])
    programs = [Path(name) for name in (folder / "programs.txt").read_text().split()]
    report = Report(
        table(export(folder, "--page=raw"))[1]["device__attribute_display_name"],
        table(export(folder, "--page=details", "--print-details=all")),
        export(folder, "--page=source", "--print-source=sass"),
    )
    pages = [page(folder, launch, program, report) for launch, program in enumerate(programs)]
    for program, text in zip(programs, pages, strict=True):
        program.with_suffix(".md").write_text(text)


if __name__ == "__main__":
    main()
