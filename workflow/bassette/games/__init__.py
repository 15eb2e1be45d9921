"""Bassette and Pharaon: their rules and exact analysis, and all that they add to the auditor.

`bassette`, `pharaon` and `banking` define the games. The parts that general code asks a subject for
are `model`, `checks`, `commands`, `config`, `studies`, `figures` and `house_edges`. `steps` is what
the rules run, and `chapters` has the report's templates. The dealers are in `bassette.simulate`.
"""
