"""The jobs of workflow/survey.smk."""

from contextlib import chdir
from pathlib import Path

from bassette.support.collector import kept_for_good
from bassette.support.store import write_table
from bassette.survey.entries import COLUMNS, WITH_PAGE, read_tables


def survey_files(project: Path, files: list[str], results: list[Path], numbers: list[Path]) -> None:
    """In the `project`'s folder, where the user's catalogue is, and the files have their names."""
    with kept_for_good():
        from bassette.survey.parallels.numbers import write_numbers
        from bassette.survey.tables import survey_file

    for file, result, kept in zip(files, results, numbers, strict=True):
        with chdir(project):
            outcomes = list(survey_file(Path(file)))
        rows = (vars(one.table) | {"html": one.html} for one in outcomes)
        write_table(result, rows, columns=WITH_PAGE)
        write_numbers(kept, (one.numbers for one in outcomes if one.numbers))


def gather(
    results: list[Path],
    numbers: list[Path],
    tables: Path,
    parallels: Path,
    report: Path,
    dates: dict[str, str],
) -> None:
    from bassette.support.files import write_text
    from bassette.survey.page import survey_page
    from bassette.survey.parallels.numbers import read_numbers
    from bassette.survey.parallels.search import find_parallels, write_parallels

    surveyed = [table for result in results for table in read_tables(result)]
    found = find_parallels((table for path in numbers for table in read_numbers(path)), dates)
    write_table(tables, map(vars, surveyed), columns=COLUMNS)
    write_parallels(parallels, found)
    write_text(report, survey_page(surveyed, found))
