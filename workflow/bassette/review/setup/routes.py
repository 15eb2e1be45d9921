"""The requests of the set-up page. Each names its `draft`, and the `table` if one is being mended."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, jsonify, request

from bassette.audit.reading.witness import list_tables
from bassette.errors import InputError
from bassette.review.guards import json_body
from bassette.review.project import description_of
from bassette.review.setup.draft import Draft, reworded
from bassette.review.setup.marks import Mark, apply_mark
from bassette.review.setup.preview import preview, proposals, verdict
from bassette.review.setup.storing import create, mend
from bassette.review.setup.uploads import PIECE_BYTES, Uploads
from bassette.scan.options import scan_format, scan_options
from bassette.sources.new_folder import telling_titles
from bassette.support.validation import validated
from bassette.table.settings import ReadingOptions

_HEADINGS_SENT = 8


@contextmanager
def _files_of(asked: Mapping[str, Any]) -> Iterator[tuple[Uploads, Path | None]]:
    description = description_of(str(asked["table"])) if asked.get("table") else None
    taken = [path.name for path in description.parent.iterdir()] if description else []
    uploads = Uploads(asked.get("draft"), taken)
    try:
        yield uploads, description
    except InputError as error:
        raise InputError(reworded(str(error), uploads, description)) from None


def _witness_number(body: Mapping[str, Any], draft: Draft) -> int:
    index = body.get("witness")
    if type(index) is not int or not 0 <= index < len(draft.witnesses):
        raise InputError("The request names no witness.")
    return index


def _options(body: Mapping[str, Any]) -> ReadingOptions:
    keys = body.get("keys")
    return validated(keys, ReadingOptions, "The file's options") if keys else ReadingOptions()


def setup_routes(auditing: AbstractContextManager[object]) -> Blueprint:
    """`auditing` is held by whatever computes."""
    routes = Blueprint("setup", __name__)
    receiving, scanning = threading.Lock(), threading.Lock()

    @contextmanager
    def drafted() -> Iterator[tuple[Draft, dict[str, Any]]]:
        body = json_body()
        with auditing, _files_of(body) as (uploads, description):
            yield Draft(body.get("description", {}), uploads, description), body

    @routes.post("/upload")
    def upload() -> Response:
        request.max_content_length = PIECE_BYTES
        size, offset = (request.args.get(key, -1, int) for key in ("size", "offset"))
        if min(size, offset) < 0:
            raise InputError("An upload needs its size and its offset.")
        with receiving, _files_of(request.args) as (uploads, _):
            name = uploads.receive(request.args.get("name", ""), size, offset, request.get_data())
            return jsonify(file=name, scan=name and scan_format(uploads.path_of(name)))

    @routes.post("/scan")
    def scan() -> Response:
        body = json_body()
        if not isinstance(names := body.get("files"), list) or not names:
            raise InputError("The request names no page.")
        with scanning, _files_of(body) as (uploads, _):
            return jsonify(file=uploads.scanned(names, scan_options(_options(body))))

    @routes.post("/tables")
    def tables() -> Response:
        body = json_body()
        with auditing, _files_of(body) as (uploads, description):
            path = Draft({"witnesses": [{}]}, uploads, description).path_of(body.get("file"))
            found = list_tables(path, **_options(body).stated())
        names = telling_titles([table.title for table in found])
        return jsonify(
            tables=[
                asdict(table) | {"headings": table.headings[:_HEADINGS_SENT], "as_witness": keys}
                for table, keys in zip(found, names, strict=True)
            ]
        )

    @routes.post("/show")
    def show() -> Response:
        with drafted() as (draft, body):
            index = _witness_number(body, draft)
            apply_mark(draft, index, validated(body.get("mark") or {}, Mark, "The mark"))
            return jsonify(description=draft.keys, preview=preview(draft, index))

    @routes.post("/verdict")
    def verdict_on() -> Response:
        with drafted() as (draft, body):
            return jsonify(verdict(draft, _witness_number(body, draft)))

    @routes.post("/propose")
    def propose() -> Response:
        with drafted() as (draft, body):
            return jsonify(proposals(draft, _witness_number(body, draft)))

    @routes.post("/save")
    def save() -> Response:
        with drafted() as (draft, body):
            if draft.description:
                mend(draft, body.get("digest"), body.get("was"), body.get("confirmed") is True)
            name = body["table"] if draft.description else create(draft).name
            draft.uploads.discard()
            return jsonify(table=name)

    @routes.post("/discard")
    def discard() -> Response:
        with receiving:
            Uploads(json_body().get("draft")).discard()
        return jsonify({})

    return routes
