# The defaults. To change some, put just those keys in a config.yaml in the folder you run in.
format_version: 1

# What runs: all, own (your ./data alone), or a list of folders' names.
sources: all
# The report's title. If empty, it is made from the sources.
title: ""
# For citing the report: its author as "Surname, Forenames", or a list of them, and its date as 2026,
# 2026-05 or 2026-05-31. If empty, the citation has none.
author: ""
date: ""

# Every simulation derives its random numbers from this.
seed: 1756

bassette:
  # The parts of the stake lost on a face, y, for which the exact table is written.
  faces: [1/3, 1/2, 2/3]
  simulation:
    face: 1/2
    # The table of 1756 stops at 7 covered cards.
    smallest_stock: 7
    # Half the width of each cell's 95% interval, as a part of its loss.
    precision: 0.025
    min_deals: 1000000
    # Jobs that share the deals. The results don't depend on it.
    shards: 1
  counting:
    face: 1/2
    # Packs dealt card by card to check the counters' losses.
    shuffles: 10000

pharaon:
  simulation:
    # The part of the stake lost when both cards of a couple are the punter's.
    face: 1/2
    smallest_stock: 4
    precision: 0.025
    min_deals: 1000000
    shards: 1

blackjack:
  # The sizes of shoe tried in the search for the rules of a strategy chart.
  search_decks: [1, 2, 4, 6, 8]
  simulation:
    # For each of the counting experiments.
    rounds: 30000000
    shards: 2
  ceiling:
    # Part-dealt shoes of one deck that are analysed exactly. Six decks take a quarter as many,
    # and 100 at least.
    shoes: 400
