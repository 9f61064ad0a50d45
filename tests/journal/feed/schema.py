"""`python -m tests.journal.feed.schema` writes the feed's published JSON Schema."""

import json
from pathlib import Path
from typing import get_args

from pydantic import TypeAdapter

from controller.journal.feed.kinds import Body, Envelope

PUBLISHED = Path(__file__).parents[3] / "docs" / "schemas" / "events-v1.json"


def schema():
    """An event of a kind that it does not know need only have the envelope."""
    bodies = TypeAdapter(Body).json_schema()["$defs"]
    cases = []
    for body in get_args(Body):
        types = list(get_args(body.__annotations__["type"]))
        then = {"$ref": f"#/$defs/{body.__name__}"}
        cases.append({"if": {"properties": {"type": {"enum": types}}}, "then": then})
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    whole = TypeAdapter(Envelope).json_schema() | {"title": "shoectl event", "allOf": cases, "$defs": bodies}
    return json.dumps(draft | whole, indent=1) + "\n"


if __name__ == "__main__":
    PUBLISHED.write_text(schema())
