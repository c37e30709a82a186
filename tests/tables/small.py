"""Street tables cut down to their first few boards, and the command with such tables."""

import os
import signal
import sys
from dataclasses import replace
from functools import partial

from gpueq.cli.app import main

from gpueq.runs.run import Run
from gpueq.tables import streets, write

PARTS = 6


def small_plan(request, boards=2):
    whole = streets.plan(request)[0]
    return [
        replace(whole, compute=partial(streets.street_rows, request, slice(n, n + boards)))
        for n in range(0, PARTS * boards, boards)
    ]


def die_after(parts):
    save, saved = Run.save_file, []

    def save_and_die(*arguments):
        saved.append(save(*arguments))
        if len(saved) == parts:
            os.kill(os.getpid(), signal.SIGKILL)

    Run.save_file = save_and_die


if __name__ == "__main__":
    write.PLANS["turn"] = small_plan
    die_after(int(sys.argv.pop(1)))
    main()
