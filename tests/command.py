"""Running the `gpueq` command in tests, and skipping what this machine cannot do."""

import json
import os
import sys
from dataclasses import dataclass

import pytest
from gpueq.cli.app import run

GPUEQ = [sys.executable, "-m", "gpueq.cli"]


def need(present, reason):
    """Skip for a newcomer who lacks a tool. In CI, fail."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@dataclass
class Ran:
    code: int
    out: str
    err: str

    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def refused(self, *words, code=2):
        """Whether the command ended with one error line that holds all the words."""
        errors = [line for line in self.err.splitlines() if line.startswith("error: ")]
        return self.code == code and len(errors) == 1 and all(word in errors[0] for word in words)


@pytest.fixture
def cli(capsys, monkeypatch):
    """`cli("odds", "--pot", 40)` runs the command in this process."""
    monkeypatch.setenv("COLUMNS", "100")
    # Whether a progress line appears would depend on the clock.
    monkeypatch.setattr("gpueq.runs.progress.QUIET_SECONDS", 3600)

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return call
