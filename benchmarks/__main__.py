"""Check answers, time them, and write a page of results/ for each part."""

import argparse
from importlib import import_module

from benchmarks.measuring import RESULTS, page

PARTS = {
    "peers": "Against the fastest peers",
    "scaling": "Time and memory",
    "accuracy": "Accuracy of charts",
    "margins": "Margins of sampled equity",
    "tables": "Bulk tables",
    "kernels": "CUDA kernels",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all if none is named")
parser.add_argument("--ompeval", metavar="COMMAND", help="see docs/benchmarks.md")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part {min(unknown)!r}")

for part in options.parts or PARTS:
    report, command = import_module(f"benchmarks.{part}").report, f"python -m benchmarks {part}"
    if part == "peers":
        text = page(
            PARTS[part],
            command + " --ompeval COMMAND" * bool(options.ompeval),
            report(options.ompeval),
        )
    else:
        text = page(PARTS[part], command, report())
    (RESULTS / f"{part}.md").write_text(text)
    print(text, flush=True)
