"""What the counting commands print for people."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bassette.blackjack.player.setup import Setup

if TYPE_CHECKING:
    from bassette.blackjack.counting.play import IndexRecord, SystemRecord

# What `--format json` prints, so that the text can say nothing else.
Printed = Mapping[str, Any]

_RAREST_SHOWN = 0.002
# So many indices are as many as most counters learn.
_USUAL_INDICES = 18
_UNSETTLED = (
    "Warning: these rounds are too few to tell the edge clearly from zero, so SCORE, N0 and "
    "the risk of ruin can't be trusted. Give more --rounds."
)


def _written(record: Printed, key: str, spec: str) -> str:
    text = "none" if record[key] is None else format(record[key], spec)
    error = record.get(f"{key}_error")
    return text if error is None else f"{text} ± {error:{spec.lstrip('+')}}"


def _count_kept(setup: Setup) -> list[str]:
    if setup.system.true_count:
        return []
    doubled = " of the doubled tags" if setup.system.scale.denominator == 2 else ""
    return [f"Counts are running counts{doubled}, from {setup.first_count:+} after a shuffle."]


def _count_table(rows: list[Printed]) -> list[str]:
    lines = ["count   bet  frequency      edge  std error  variance"]
    for row in (row for row in rows if row["frequency"] >= _RAREST_SHOWN):
        error = "" if row["std_error"] is None else f"{row['std_error']:.2%}"
        lines.append(
            f"{row['count']:+5} {row['bet']:5g} {row['frequency']:10.2%} {row['edge']:+9.2%} "
            f"{error:>10} {row['variance']:9.3f}"
        )
    return lines


def _index_lines(rows: list["IndexRecord"], gain: float) -> list[str]:
    """`gain` is what all of the system's own indices are worth."""
    lines = []
    for row in rows:
        whole = isinstance(row["index"], int)
        when = "at or above" if whole and row["when"] == "above" else row["when"]
        index = format(row["index"], "+3" if whole else "+z5.1f")
        line = f"{row['hand']:<9} against {row['up']}: {when} {index}, {row['play']} (not {row['basic']})"
        lines.append((line, f"{100 * row['worth']:+z.4f}  no. {row['rank']}"))
    width = max(len(line) for line, _ in lines)
    text = [f"{line:<{width}}  {worth}" for line, worth in lines]
    text += ["", "On the right: units won in 100 rounds, and the order in which to learn them."]
    worth = sum(row["worth"] for row in rows)
    text.append(f"Together they are worth {100 * worth:+.3f} units in 100 rounds.")
    if gain > 0:
        text[-1] += f" That is {worth / gain:.1%} of what all the system's indices gain."
    if gain > 0 and len(rows) > _USUAL_INDICES:
        best = sum(row["worth"] for row in rows if row["rank"] <= _USUAL_INDICES)
        text.append(f"The best {_USUAL_INDICES} hold {best / gain:.1%} of that gain.")
    return text


def describe_indices(setup: Setup, rows: list["IndexRecord"], gain: float) -> str:
    if rows:
        lines = [*_index_lines(rows, gain), *_count_kept(setup)]
        if not setup.system.true_count and not setup.system.has_indices:
            lines.append("`simulate` keeps this count to basic strategy unless given --departures.")
        return "\n".join(lines)
    if not setup.departures:
        return "This system keeps to basic strategy, and so has no indices."
    return "No index changes the play."


def describe_simulation(setup: Setup, record: Printed) -> str:
    def written(key: str, spec: str) -> str:
        return _written(record, key, spec)

    lines = [
        f"{record['rounds']:,} rounds: {record['ev']:+.5f} units a round, standard error "
        f"{written('std_error', '.5f')}, standard deviation {record['std_dev']:.3f}.",
        f"Average bet {record['average_bet']:.3f}; "
        f"betting correlation {written('betting_correlation', '.3f')}; "
        f"N0 {written('n0', ',.0f')}; SCORE {written('score', '.1f')}.",
        f"Playing efficiency {written('playing_efficiency', '.3f')}; "
        f"insurance correlation {written('insurance_correlation', '.3f')}.",
        f"Risk of ruin with {record['bankroll']:g} units: {written('risk_of_ruin', '.2%')}. "
        f"Bankroll for a risk of {100 * record['risk']:g}%: {written('bankroll_for_risk', ',.0f')}.",
        *_count_kept(setup),
    ]
    if record["fitted_on"]:
        start = "" if setup.system.true_count else f" --initial-count={setup.first_count}"
        lines.append(
            f"The ramp was fitted on {record['fitted_on']:,} other rounds: "
            f"--ramp={record['ramp']}{start}"
        )
    if not record["settled"]:
        lines.append(_UNSETTLED)
    lines += ["", *_count_table(record["by_count"])]
    if record.get("indices"):
        lines += ["", *_index_lines(record["indices"], record["gain_of_all_indices"])]
    return "\n".join(lines)


def describe_systems(rows: list["SystemRecord"]) -> str:
    width = max(len(row["tags"]) for row in rows)
    lines = [f"{'system':<11} {'tags, ace first':<{width}}  betting  playing  insurance"]
    for row in rows:
        keys = ("betting_correlation", "playing_efficiency", "insurance_correlation")
        betting, playing, insurance = (_written(row, key, ".2f") for key in keys)
        lines.append(
            f"{row['system']:<11} {row['tags']:<{width}}  {betting:>7}  {playing:>7}  {insurance:>9}"
        )
    return "\n".join(lines)


def describe_ceiling(record: Printed) -> str:
    return (
        f"From {record['shoes']:,} shoes analysed exactly, a player who knows every card left gains, "
        f"in units a round over basic strategy's {record['basic']:+.5f}:\n"
        f"{record['gain']:+.5f} ± {record['std_error']:.5f} with bets of 1 to {record['spread']:g}, "
        "the top one on every edge;\n"
        f"{record['flat_gain']:+.5f} ± {record['flat_error']:.5f} with flat bets."
    )
