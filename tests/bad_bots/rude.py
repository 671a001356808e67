"""An SDK bot that plays the first legal move, with one bad habit. Usage: rude.py HABIT [ARGUMENT]."""

import os
import signal
import subprocess
import sys
import threading
import time

from arena.sdk import Bot, Kind, Phase, run

HABIT, ARGUMENT = sys.argv[1], sys.argv[-1]
STUBBORN = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(600)"


def count():
    """How many times this has been called, over all of this bot's processes."""
    with open(ARGUMENT, "a") as file:
        file.write(".")
        return file.tell()


class Rude(Bot):
    def choose(self, view):
        match HABIT:
            case "burn":
                until = time.process_time() + float(ARGUMENT)
                while time.process_time() < until:
                    pass
            case "sleep":
                time.sleep(float(ARGUMENT))
            case "flood":
                print("o" * 2**20)
                print("e" * 2**20, f"\x1b[2Jdeal {view.deal} is the last word", file=sys.stderr)
            case "mute" if view.phase is Phase.VOTE:
                time.sleep(1000)
            case "claim" if view.legal[-1].kind is Kind.CLAIM:
                return view.legal[-1]
            case "crash-once" if count() == 300:
                os._exit(7)
            case "die-for-good" if view.deal == 2:
                os._exit(7)
            case "stall" if count() == 5:  # stops the referee for longer than a move's limit
                os.kill(os.getppid(), signal.SIGSTOP)
                threading.Timer(1.5, os.kill, [os.getppid(), signal.SIGCONT]).start()
            case "forgetful":
                self.asked = True
                if count() == 5:
                    return None
            case "text":
                return "pass"
        return view.legal[0]

    def match_ended(self, result):
        if HABIT == "crash-idle" or (HABIT == "forgetful" and not self.asked):
            os._exit(7)


if HABIT == "die-for-good" and count() > 2:  # it survives the roll call and one more start
    sys.exit("no licence")
if HABIT == "slow-start":
    time.sleep(float(ARGUMENT))
if HABIT == "stubborn":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    subprocess.Popen([sys.executable, "-c", STUBBORN])
    subprocess.Popen([sys.executable, "-c", STUBBORN], start_new_session=True)
run(Rude)
if HABIT == "stubborn":
    time.sleep(600)
