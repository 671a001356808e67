import os
import re
import subprocess
import sys

from tests.support import ROOT


def test_the_tutorial_works_as_written(tmp_path):
    """Runs each `sh` block, and saves each `python` block under the name in its first line."""
    blocks = re.findall(
        r"```(sh|python)\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8"), re.DOTALL
    )
    environment = os.environ | {"PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    output = ""
    for language, text in blocks:
        if language == "python":
            (tmp_path / text.split()[1]).write_text(text)
            continue
        done = subprocess.run(["sh", "-e"], input=text, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == (1 if "# fails" in text else 0), text + done.stdout + done.stderr
        output += done.stdout
    assert all(text in output for text in ("FAIL", "Now it chose", "Rating", "won "))
