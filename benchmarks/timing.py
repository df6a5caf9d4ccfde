"""The time and the memory of a whole process, and the times of pages."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil

COMMAND = [str(Path(sys.executable).with_name("splitgain"))]


def start(command):
    return subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def seconds(command):
    began = time.perf_counter()
    if start(command).wait():
        raise SystemExit(f"Failed: {command}")
    return time.perf_counter() - began


def cold_sympy():
    """U, the unit that lets figures from two machines be compared."""
    return seconds([sys.executable, "-c", "import sympy"])


def print_pages(milliseconds):
    print("\n| page | requests | median ms | 95th percentile ms |\n|---|---|---|---|")
    for name, each in milliseconds.items():
        slow = statistics.quantiles(each, n=20, method="inclusive")[-1]
        print(f"| {name} | {len(each)} | {statistics.median(each):.0f} | {slow:.0f} |")


def peak_memory(command):
    """MB over a process and its workers, with shared pages once. Sampling slows the run."""
    process, peak = start(command), 0
    while process.poll() is None:
        try:
            family = [root := psutil.Process(process.pid), *root.children(recursive=True)]
            sizes = [each.memory_full_info() for each in family]
            peak = max(peak, sum(getattr(size, "pss", size.uss) for size in sizes))
        except psutil.Error:
            continue
        time.sleep(0.02)
    return peak / 2**20
