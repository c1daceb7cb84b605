"""Reduces logs on Spark, and prints the result as JSON. Spark schedules; Node splits, parses and merges."""

import argparse
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from pyspark import SparkContext

arguments = argparse.ArgumentParser(description=__doc__)
arguments.add_argument("paths", nargs="+", help="log files, oldest first")
arguments.add_argument("--triage", action="store_true", help="say what is wrong, instead of listing patterns")
arguments.add_argument("--range-bytes", type=int, default=256 * 2**20)
arguments.add_argument(
    "--stages",
    type=shlex.split,
    default=["node", "--import", "tsx", str(Path(__file__).resolve().with_name("stages.ts"))],
    help="the command that runs stages.ts on every machine",
)
options = arguments.parse_args()


def node(stage, lines):
    """Runs a stage on lines of JSON, and gives the lines that it writes."""
    command = [*options.stages, *(["--triage"] if options.triage else []), stage, str(options.range_bytes)]
    return subprocess.run(command, input=b"\n".join(lines), stdout=subprocess.PIPE, check=True).stdout.splitlines()


with SparkContext(appName="klog") as spark:
    paths = [os.path.abspath(path) for path in options.paths]
    shared = os.path.commonpath([os.path.dirname(path) for path in paths])
    files = [json.dumps({"path": path, "name": os.path.relpath(path, shared)}).encode() for path in paths]
    parts = spark.parallelize(files).mapPartitions(lambda lines: node("split", lines)).collect()
    # `collect` keeps the order of the parts, which merging needs. `treeReduce` and `reduceByKey` do not.
    states = spark.parallelize(parts, len(parts)).mapPartitions(lambda lines: node("reduce", lines)).collect()

sys.stdout.buffer.write(node("merge", states)[0] + b"\n")
