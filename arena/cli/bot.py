"""`arena bot`."""

from arena.cli.options import group

app = group("Write, check, debug and connect bots.")


@app.command("list")
def list_() -> None:
    """List the sample bots."""
    from arena.launcher.samples import SAMPLES, missing_extra, summary

    for name in SAMPLES:
        extra = missing_extra(name)
        print(f"{name:10}{summary(name)}" + (f" Needs the extra [{extra}]." if extra else ""))
