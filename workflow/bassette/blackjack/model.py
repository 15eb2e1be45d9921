"""The strategy charts that a table's description names."""

from bassette.blackjack.files.charts import PrintedChart, joined, read_chart
from bassette.sources.folder import TableFolder
from bassette.sources.witnesses import witnesses_of


def charts_of(folder: TableFolder) -> list[PrintedChart]:
    """One for each witness, or just one if the files are the parts of a chart."""
    legends = [(folder.settings | entry).get("legend") for entry in folder.settings["witnesses"]]
    return joined(
        [
            read_chart(
                file,
                name,
                reading.get("delimiter"),
                reading.get("sheet"),
                legend,
                reading.get("encoding"),
            )
            for (file, name, reading), legend in zip(witnesses_of(folder), legends, strict=True)
        ]
    )
