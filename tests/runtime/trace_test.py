"""trace_test.py PROGRAM: the trace of a test that copies, launches, runs host tasks and waits is whole and in order."""
import collections
import json
import os
import subprocess
import sys
import tempfile

command = [sys.argv[1], "--gtest_filter=Graph.AnInOrderQueueOrdersKernelsCopiesAndHostTasks"]
with tempfile.NamedTemporaryFile() as file:
    subprocess.run(command, env=os.environ | {"FALX_TRACE": file.name}, check=True)
    spans = [event for event in json.load(file) if event["ph"] == "X"]

counts = collections.Counter("kernel" if "lambda" in span["name"] else span["name"] for span in spans)
assert (counts["kernel"], counts["copy 4 bytes"], counts["host task"]) == (200, 402, 200), counts
assert counts["wait for a queue"] > 0 and counts["wait for a command"] > 0, counts
kernels = [span for span in spans if "lambda" in span["name"]]
assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in zip(kernels, kernels[1:])), "an in-order queue's kernels overlap"

refused = subprocess.run(command, env=os.environ | {"FALX_TRACE": "/no/such/folder"}, capture_output=True, text=True)
assert refused.returncode != 0 and "FALX_TRACE: cannot write" in refused.stdout, refused.stdout
