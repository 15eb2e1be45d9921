"""The studies of Bassette and Pharaon: their results, their figures' captions, and their chapters."""

from bassette.report.studies import Caption, Companion, Contribution, Result, Study

_DETAILS = Companion("details", "The evidence in full")

_FAIR_FACES = Result(
    "bassette/fair_face", "For each case at Bassette, the face at which neither side gains."
)

_TABLE = Study(
    "bassette_table",
    companion=_DETAILS,
    chapter="table",
    models=("bassette", "dalembert"),
    is_headline=True,
    figures={
        "printed_against_exact": Caption(
            "Each printed denominator against the exact one. A gross fault would leave the line.",
            "Scatter plot of printed against exact denominators on logarithmic axes, by column.",
        ),
        "residual_map": Caption(
            "Printed minus exact, in units of the last place, for every cell of the table.",
            "Grid with the table's rows and columns, each cell shaded and labelled by its residual.",
        ),
        "truncation": Caption(
            "Each ring is a number in the table. Its place shows the fraction in the exact value "
            "(across) and how far the table departs from that value (up or down). Each line shows "
            "where one way of rounding would put the rings.",
            "Printed minus exact against the fractional part, over the lines that each rule predicts.",
        ),
    },
    reported=(
        Result(
            "bassette/sensitivity",
            "Every slip planted in the Bassette table, and whether it was caught.",
        ),
        Result(
            "bassette/recovered_formulas",
            "Each number of the Bassette table, beside the formula recovered from the numbers alone.",
        ),
    ),
)

_SIMULATION = Study(
    "bassette_simulation",
    settings=("seed", "bassette.faces", "bassette.simulation"),
    companion=_DETAILS,
    chapter="bassette",
    figures={
        "simulated_against_exact": Caption(
            "Every cell that was played. A point shows how far its average loss fell from the exact one, "
            "which is the line at 0. The bar through it is its margin for luck.",
            "Four panels, one for each number of copies, of relative differences with error bars.",
        ),
        "convergence": Caption(
            "The average loss in that cell as the deals mount up. The dashed line is the exact loss, "
            "and the shaded band is the margin for luck.",
            "The running estimate and its 95% band against the number of deals, with the exact loss.",
        ),
        "loss_against_face": Caption(
            "The punter's loss against the face y, with 25 covered cards. Below zero the punter gains.",
            "Four straight lines of loss against the face, one for each number of copies.",
        ),
    },
    drawn=(
        _FAIR_FACES,
        Result(
            "bassette/simulation",
            "The simulated loss in each case at Bassette, beside the exact one.",
        ),
        Result(
            "bassette/convergence",
            "The average loss in the cell that needed most deals, as they mount up.",
        ),
    ),
    reported=(
        Result("bassette/loss", "The punter’s exact loss at Bassette, for each face and case."),
    ),
)

_GAMES = Study(
    "banking_games",
    settings=("seed", "bassette.faces", "bassette.counting", "pharaon.simulation"),
    companion=_DETAILS,
    chapter="games",
    shows_tables=True,
    figures={
        "bassette_against_pharaon": Caption(
            "The punter's loss at Pharaon, and at Bassette by d'Alembert's rules and De Moivre's.",
            "Four panels, one for each number of copies, of three losses against the stock.",
        ),
        "advantage_map": Caption(
            "Who gains at Bassette, for every face and state.",
            "Four panels in which the curve of the fair face parts the banker's region from the punter's.",
        ),
        "counting_at_bassette": Caption(
            "What the three punters lose at each turn. The deal runs from right to left, as the covered "
            "cards grow fewer. Lines are exact. Points come from a simulation, with bars for luck.",
            "Loss against covered cards for a blind punter and for the best and the worst choice.",
        ),
    },
    drawn=(
        _FAIR_FACES,
        Result("pharaon/loss", "The punter’s exact loss in each case at Pharaon."),
        Result(
            "bassette/counting_simulation",
            "What a blind punter and a counter lose in a simulation.",
        ),
    ),
    reported=(
        Result(
            "bassette/counting", "What a blind punter and a counter lose at each point of the deal."
        ),
        Result(
            "pharaon/simulation",
            "The simulated loss in each case at Pharaon, beside the exact one.",
        ),
    ),
)

_PER_CENT = Study(
    "gain_per_cent",
    companion=Companion("britannica", "Later retellings, and the banker’s gain per cent"),
    chapter="retelling",
    shows_statements=True,
    reported=(Result("gain_per_cent", "The banker’s gain per cent under each way of averaging."),),
)

CONTRIBUTION = Contribution(
    "games",
    studies=(_TABLE, _SIMULATION, _GAMES, _PER_CENT),
    first_chapters=("game.html", "table.html", "faces.html", "simulation.html"),
    chapters=(
        "retelling.html",
        "counting.html",
        "table_in_full.html",
        "simulation_in_full.html",
        "games_in_full.html",
    ),
    introductions=("introduction.html",),
    methods=("method.html",),
)
