"""Fills in the templates."""

from datetime import datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from arena.dates import moment
from arena.game.scoring import bomb_payment
from arena.ranking import views
from arena.text import count, duration, roughly, time_left
from arena.web.results.charts import Axis, shade

STATIC = Path(__file__).with_name("static")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "percent": views.percent,
    "number": views.number,
    "think_time": views.think_time,
    "chance": views.chance,
    "commas": "{:,}".format,
    "signed": "{:+z.2f}".format,
    "count_of": count,
    "duration": duration,
    "moment": moment,
    "roughly": roughly,
    "time_left": time_left,
    "as_told": views.as_told,
    "from_iso": datetime.fromisoformat,
}
_TEMPLATES.globals["play_offered"] = True
_TEMPLATES.globals |= {"axis_over": Axis.over, "shade": shade, "bomb_payment": bomb_payment}
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def offer_play(offered: bool) -> None:
    """Whether pages lead to the tables. It holds for the whole process, which serves one site."""
    _TEMPLATES.globals["play_offered"] = offered


def render(template: str, **values: Any) -> str:
    """`root` leads from the page to the front page. Addresses are relative, so that the site works under any path."""
    defaults = {"root": "./", "served": True, "site": None}
    return _TEMPLATES.get_template(f"{template}.html").render(defaults | values)
