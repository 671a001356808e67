"""Fills in the templates."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from arena.ranking import views
from arena.store.store import result_of

STATIC = Path(__file__).with_name("static")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {name: getattr(views, name) for name in ("percent", "number", "think_time", "chance")}
_TEMPLATES.globals["result_of"] = result_of
_TEMPLATES.filters["commas"] = "{:,}".format
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render({"root": "/", "served": True, "site": None} | values)
