"""The strategy charts that a table's description names."""

from bassette.blackjack.files.charts import PrintedChart, joined, read_chart
from bassette.sources.folder import TableFolder
from bassette.sources.witnesses import witnesses_of


def charts_of(folder: TableFolder) -> list[PrintedChart]:
    """One for each witness, or just one if the files are the parts of a chart."""
    return joined(
        [
            read_chart(
                file,
                name,
                reading.delimiter,
                reading.sheet,
                reading.legend,
                reading.encoding,
            )
            for file, name, reading in witnesses_of(folder)
        ]
    )
