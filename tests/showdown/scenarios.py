"""Jobs with known answers: one table for every backend and method."""

from typing import NamedTuple


class Scenario(NamedTuple):
    ranges: list
    equities: list  # of the first players
    board: str = ""
    dead: str = ""
    within: float = 1e-6
    counts: tuple = ()  # the first player's wins and ties, and the runouts

    def __str__(self):
        return " v ".join(self.ranges) + (self.board and f" on {self.board}")


SCENARIOS = [
    # Jobs that public tools have got wrong.
    Scenario(["AhKh", "QsQd"], [0.462145], counts=(787_966, 6_732, 1_712_304)),
    Scenario(["AhQd", "AsQc"], [0.5], counts=(37_211, 1_637_882, 1_712_304)),
    Scenario(["AhKd", "AsKc", "7c7d"], [0.188075, 0.188075, 0.623850]),
    Scenario(["AA,55", "AA"], [0.235241]),
    Scenario(["KK", "AA:0.02,55"], [0.792603]),
    Scenario(["AhKh", "random"], [372.5 / 990], "2h7h9cJs3d", counts=(368, 9, 990)),
    Scenario(["Ah2d", "KcKs"], [1, 0], "3c4d5s9hJc"),
    Scenario(["Ah2d", "6h2c"], [0, 1], "3c4d5s9hJc"),
    # From the tests of OMPEval, pyeval7, rust_poker and PokerKit, in that order.
    Scenario(["AA", "KK"], [0.819461], counts=(50_371_344, 285_228, 61_642_944)),
    Scenario(["3d7d", "2h9h", "2c9c"], [250 / 820], "5d5h5c", "3s3c", counts=(183, 201, 820)),
    Scenario(["AsAd", "AA,A3o,32s"], [0.95], "KhJd8c5d2s"),
    Scenario(["QsJs", "JJ"], [0.03687], "KhJd8c", within=1e-5),
    Scenario(["KK", "AA@1,QQ"], [0.8130232455484216], within=1e-12),
    Scenario(["2h2c", "3h3c", "AsKs"], [0, 0, 1], "QsJsTs"),
]
