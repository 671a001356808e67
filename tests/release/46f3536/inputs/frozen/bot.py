"""Runs veteran.py on the copy of the SDK in sdk.zip. `make_fixtures` adds both files."""

import os
import runpy
import sys

sys.path.insert(0, os.path.abspath("sdk.zip"))

import arena.sdk

assert "sdk.zip" in arena.sdk.__file__
runpy.run_path("veteran.py", run_name="__main__")
