"""The compiled engine beside OpenSpiel's Skat and beside `Deal`: one run, medians of three."""

import sys
from collections import defaultdict
from statistics import median

from benchmarks.measure import use_two_cores
from benchmarks.speed import engine


def main(rivals_python: str) -> None:
    use_two_cores()
    pythons = dict.fromkeys(["batch", "batch on two threads", "compiled playouts", "plain playouts"], sys.executable)
    pythons["skat with observations"] = rivals_python
    rates = defaultdict(list)
    for _ in range(3):  # in turn, so that a slow spell of the machine touches all alike
        for name, python in pythons.items():
            rates[name].append(engine(python, name))
    for name, runs in rates.items():
        print(f"{name:24}{median(runs):12,.0f} a second   ({min(runs):,.0f} to {max(runs):,.0f})")
    batch, two_threads, compiled, plain, skat = map(median, rates.values())
    print(f"batch / Skat = {batch / skat:.1f}   two threads / one = {two_threads / batch:.2f}")
    print(f"compiled playouts / plain = {compiled / plain:.0f}")


if __name__ == "__main__":
    main(sys.argv[1])
