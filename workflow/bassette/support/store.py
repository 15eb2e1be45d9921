"""Parquet results, each stamped with a format version."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bassette.errors import InputError
from bassette.support.files import replacing

FORMAT_VERSION = 1
_BATCH_ROWS = 5000
_TYPES = {
    str: pa.string(),
    float: pa.float64(),
    int: pa.int64(),
    bool: pa.bool_(),
    list: pa.list_(pa.string()),
}

Record = Mapping[str, Any]


def exact_columns(name: str, number: Fraction | None) -> dict[str, Any]:
    """An exact number as text, since Parquet's integers overflow, with a float beside it."""
    if number is None:
        return {name: None, f"{name}_float": None}
    return {name: str(number), f"{name}_float": float(number)}


def write_table(
    path: Path,
    records: Iterable[Record],
    about: Record | None = None,
    columns: Mapping[str, type] | None = None,
) -> None:
    """Give `columns` to fix their types and to stream the records rather than hold them."""
    if columns is None:
        records = list(records)
        schema = pa.Table.from_pylist(records).schema
    else:
        schema = _schema(columns)
    remaining = iter(records)
    with _writing(path, schema, about or {}) as writer:
        while batch := list(islice(remaining, _BATCH_ROWS)):
            writer.write_table(pa.Table.from_pylist(batch, schema))


def write_columns(
    path: Path,
    batches: Iterable[Mapping[str, Sequence[object]]],
    about: Record,
    columns: Mapping[str, type],
) -> None:
    """As `write_table`, but quicker: each batch has some thousands of rows, column by column."""
    schema = _schema(columns)
    waiting = schema.empty_table()  # so that short batches share a row group
    with _writing(path, schema, about) as writer:
        for batch in batches:
            waiting = pa.concat_tables([waiting, pa.Table.from_pydict(batch, schema)])
            while len(waiting) >= _BATCH_ROWS:
                writer.write_table(waiting[:_BATCH_ROWS].combine_chunks())
                waiting = waiting[_BATCH_ROWS:]
        if len(waiting):
            writer.write_table(waiting.combine_chunks())


def as_if_stored(
    batch: Mapping[str, Sequence[object]], columns: Mapping[str, type], names: Iterable[str]
) -> dict[str, list[Any]]:
    """What `stream_columns` would give for a batch that `write_columns` wrote."""
    return {
        name: _as_list(pa.array(batch[name], _TYPES[columns[name]]))
        for name in names
        if name in columns
    }


def _schema(columns: Mapping[str, type]) -> pa.Schema:
    return pa.schema([(name, _TYPES[kind]) for name, kind in columns.items()])


@contextmanager
def _writing(path: Path, schema: pa.Schema, about: Record) -> Iterator[pq.ParquetWriter]:
    stamp = {"format_version": str(FORMAT_VERSION), "bassette": json.dumps(about)}
    with (
        replacing(path) as draft,
        draft.open("wb") as sink,
        pq.ParquetWriter(sink, schema.with_metadata(stamp)) as writer,
    ):
        yield writer


def read_about(path: Path) -> dict[str, Any]:
    """The notes stored with a table, after checking that this release can read it."""
    with path.open("rb") as source:
        stamp = pq.read_schema(source).metadata or {}
    version = stamp.get(b"format_version", b"none").decode()
    if version != str(FORMAT_VERSION):
        raise InputError(f"{path} has format version {version}, which this release doesn't read.")
    return json.loads(stamp[b"bassette"])


def stream_records(path: Path) -> Iterator[dict[str, Any]]:
    read_about(path)
    with path.open("rb") as source:
        table = pq.ParquetFile(source)
        for group in range(table.num_row_groups):
            yield from table.read_row_group(group, use_threads=False).to_pylist()


def stream_columns(path: Path, names: Iterable[str]) -> Iterator[dict[str, list[Any]]]:
    """Those of these columns that the table has, some thousands of rows at a time."""
    read_about(path)
    with path.open("rb") as source:
        table = pq.ParquetFile(source)
        stored = table.schema_arrow.names
        present = [name for name in names if name in stored]
        for group in range(table.num_row_groups):
            rows = table.read_row_group(group, present, use_threads=False)
            yield {name: _as_list(rows[name]) for name in present}


def _as_list(column: pa.Array | pa.ChunkedArray) -> list[Any]:
    """Many columns are empty in most tables, and converting their nulls one by one is slow."""
    return [None] * len(column) if column.null_count == len(column) else column.to_pylist()


def read_records(path: Path) -> list[dict[str, Any]]:
    return list(stream_records(path))
