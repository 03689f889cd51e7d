"""Counts from Python, through the JSON output: `python3 examples/from_python.py`, with nqueens on the PATH."""

import json
import subprocess


def count(rows: list[str]) -> int:
    """The solutions of a board whose rows have . for an open square, Q for a queen and x for a blocked square."""
    command = ["nqueens", "count", "--board", "-", "--format", "json"]
    result = subprocess.run(command, input=json.dumps(rows), stdout=subprocess.PIPE, text=True, check=True)
    # Counts are strings, since they can pass 2^53.
    return int(json.loads(result.stdout)["solutions"])


if __name__ == "__main__":
    print(count(["........"] * 8))
    print(count([".Q..", "....", "....", "...."]))
