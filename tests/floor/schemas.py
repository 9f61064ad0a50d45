"""The JSON Schemas of the floor's topics. `python -m tests.manual` writes them."""

import json

from pydantic import TypeAdapter

from controller.floor.messages import Envelope, Status, Topic, Wanted
from controller.journal.records import Record

DRAFT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def floor_schemas():
    """By their paths under docs/."""
    envelope, record = Envelope.model_json_schema(), TypeAdapter(Record).json_schema()
    both = {"$defs": envelope.pop("$defs") | record.pop("$defs"), "allOf": [envelope, record]}
    made = {
        Topic.RECORDS: both,
        Topic.STATUS: Status.model_json_schema(),
        Topic.WANTED: Wanted.model_json_schema(),
    }
    titled = {topic: DRAFT | schema | {"title": topic.of("<table>")} for topic, schema in made.items()}
    return {f"schemas/floor-v1-{topic}.json": json.dumps(titled[topic], indent=1) + "\n" for topic in titled}
