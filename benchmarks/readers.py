"""How long the tables take to answer a guest while fifty readers load results pages, against none."""

import statistics
import subprocess
import tempfile
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.measure import ARENA
from benchmarks.reading import fill

READERS = 50
SECONDS = 8  # for each measurement
PAGES = ["index.html", "bot-1.html", "matches.html", "match-r1t9m1.html"]


def load(url: str) -> float:
    """The seconds that it took."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    began = time.perf_counter()
    with opener.open(url, timeout=120) as response:
        response.read()
    return time.perf_counter() - began


def read(url: str, stop: threading.Event) -> int:
    pages = 0
    while not stop.is_set():
        load(url)
        pages += 1
    return pages


def measure(site: str, readers: int) -> float:
    """The median wait for the lobby, which is answered by the same loop as a move."""
    stop = threading.Event()
    # Each reader has an address of its own, so that none shares a page with another.
    urls = [f"{site}t/cup/{PAGES[number % len(PAGES)]}?reader={number}" for number in range(readers)]
    with ThreadPoolExecutor(READERS) as threads:
        readings = [threads.submit(read, url, stop) for url in urls]
        waits = []
        end = time.monotonic() + SECONDS
        try:
            while time.monotonic() < end:
                time.sleep(0.05)
                waits.append(load(f"{site}play/"))
        finally:
            stop.set()
    median = statistics.median(waits)
    pages = sum(reading.result() for reading in readings)
    print(f"{readers:2} readers, {pages:4} pages: median {median * 1000:.0f} ms, longest {max(waits) * 1000:.0f} ms")
    return median


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        fill(Path(home, "cup"), matches=1000)
        with subprocess.Popen([*ARENA, "serve", home, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr is not None
                site = server.stderr.readline().split()[2]
                load(f"{site}t/cup/")
                alone = measure(site, readers=0)
                crowded = measure(site, readers=READERS)
            finally:
                server.terminate()
    print(f"With readers, a guest waits {crowded / alone:.1f} times as long.")


if __name__ == "__main__":
    main()
