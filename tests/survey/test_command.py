"""`bassette survey`: its jobs, and its folder."""

import html
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from bassette.errors import InputError
from bassette.support.documents import read_yaml
from bassette.support.store import read_records
from bassette.survey.inputs import files_in
from bassette.survey.out_folder import WORK, check_out_folder, publish
from bassette.survey.plan import write_plan
from made_books import made_book
from made_scans import interest, write_pdf
from support import ROOT, bassette, end, refusal, start, wait_for

ODD_NAME = "l'été {1} <a>.csv"


def survey(folder, *arguments):
    done = bassette("survey", *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_library_is_surveyed_adopted_from_and_surveyed_again(tmp_path):
    pytest.importorskip("pypdfium2")
    books = tmp_path / "books"
    books.mkdir()
    shutil.copy(ROOT / "docs/example/book.md", books)
    shutil.copy(ROOT / "docs/example/first.csv", books / ODD_NAME)
    (books / "broken.png").write_bytes(b"")
    write_pdf(books / "scan.pdf", [interest(rates=(6, 7))])
    out = books / "out"  # so that the second survey meets the first one's files

    assert "broken.png is damaged" in survey(tmp_path, "books", "--out", out)
    rows = read_records(out / "survey.parquet")
    assert [(row["file"], row["table"], row["kind"], row["faults"]) for row in rows[5:]] == [
        ("books/broken.png", 0, "unreadable", 0),
        (f"books/{ODD_NAME}", 1, "computed", 2),
        ("books/scan.pdf", 1, "computed", 0),
    ]
    assert [pair["shared_faults"] for pair in read_records(out / "parallels.parquet")] == [1]
    report = (out / "report.html").read_text("utf-8")
    links = set(re.findall(r'href="(tables/[^"#]+)', report))
    assert {out / link for link in links} == {*out.glob("tables/*")} and len(links) == 6

    commands = map(html.unescape, re.findall(r"<code>bassette (init .*?)</code>", report))
    adoption = next(command for command in commands if "--table 2" in command)
    assert bassette(*shlex.split(adoption), cwd=tmp_path).returncode == 0
    assert [read_yaml(tmp_path / "data/book_2/table.yaml")["formula"]] == rows[1]["formulas"]

    (books / "scan.pdf").unlink()
    (books / ODD_NAME).write_text((books / ODD_NAME).read_text().replace("1.6100", "1.6010"))
    assert "not read again: 2 files" in survey(tmp_path, "books", "--out", out)
    assert read_records(out / "survey.parquet")[-1]["faults"] == 1
    assert len([*out.glob("tables/*")]) == 5


def test_a_killed_survey_goes_on_from_its_finished_jobs(tmp_path):
    for seed in (1, 2):  # each large enough for a job of its own
        (tmp_path / f"{seed}.html").write_text(made_book(seed, tables=2, paragraphs=400))
    arguments = ["1.html", "2.html", "--out", "out", "--cores", "1"]
    command = [sys.executable, "-m", "bassette", "survey", *arguments]
    run = start(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
    wait_for(lambda: len([*tmp_path.glob(f"out/{WORK}/files/[!.]*.parquet")]) >= 2, run)
    end(run)
    printed = survey(tmp_path, *arguments)
    assert "4 tables in 2 files" in printed and "not read again: 1 file" in printed


def test_small_files_share_a_job(tmp_path):
    files = [tmp_path / f"{n}.csv" for n in range(61)]
    for file in files:
        file.write_text("1,2\n" * (300_000 if file is files[-1] else 1))
    assert [len(batch.files) for batch in write_plan(files, tmp_path, {}).batches] == [50, 10, 1]


def test_a_folders_files_are_taken_once(tmp_path):
    (tmp_path / "inner").mkdir()
    for name in ("b.csv", "inner/a.md", ".hidden.csv", "table.yaml"):
        (tmp_path / name).write_text("1,2\n")
    (tmp_path / "inner/loop").symlink_to(tmp_path)
    assert files_in([tmp_path, tmp_path / "b.csv"]) == [tmp_path / "b.csv", tmp_path / "inner/a.md"]


def test_only_what_a_survey_wrote_is_replaced_or_removed(tmp_path):
    publish(tmp_path, dict.fromkeys(["tables/a.html", "tables/b.html", "report.html"], b"1").items)
    (tmp_path / "tables/a.html").write_text("mine")
    with pytest.raises(InputError, match=r"a\.html is not known"):
        publish(tmp_path, {"report.html": b"2", "tables/a.html": b"2"}.items)
    assert (tmp_path / "report.html").read_text() == "1"
    publish(tmp_path, {"report.html": b"2"}.items)
    assert [path.read_text() for path in tmp_path.glob("tables/*")] == ["mine"]
    check_out_folder(tmp_path)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("gone.csv --out out", "gone.csv doesn't exist"),
        ("report.html --out .", "report.html is not known to be as a survey wrote it"),
        ("report.html --out report.html/out", "is not a folder"),
        ("report.html --out out --workflow-profile nowhere", "There is no profile nowhere"),
    ],
)
def test_bad_input_leaves_nothing_behind(tmp_path, arguments, message):
    (tmp_path / "report.html").write_text("mine")
    assert message in refusal("survey", *arguments.split(), cwd=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_users_catalogue_is_an_input_of_every_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = ROOT / "docs/example/book.md"
    without = write_plan([book], tmp_path, {}).results
    (tmp_path / "data").mkdir()
    (tmp_path / "data/catalogue.yaml").write_text("format_version: 1\nfunctions: [{name: 3}]\n")
    assert write_plan([book], tmp_path, {}).results != without
    assert "catalogue.yaml" in refusal("survey", book, "--out", "out", cwd=tmp_path)


def test_an_option_for_reading_is_not_passed_to_snakemake(tmp_path):
    book = ROOT / "docs/example/book.md"
    assert "takes no --encoding" in refusal("survey", book, "--out", tmp_path, "--encoding=latin1")
