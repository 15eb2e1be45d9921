format_version: 1
title: The blackjack strategy of Baldwin, Cantey, Maisel and McDermott
author: Baldwin and his colleagues
subject: the arithmetic of gaming
order: 6
citation:
  authors: ["Baldwin, Roger R.", "Cantey, Wilbert E.", "Maisel, Herbert", "McDermott, James P."]
  title: The Optimum Strategy in Blackjack
  in: Journal of the American Statistical Association
  volume: 51
  number: 275
  year: 1956
  pages: 429–439
provenance: >-
  We have not seen the paper. Its strategy and figures are at second hand, from Greg Whitehead’s
  study “Historical Blackjack Analysis in Python” (github.com/grwhitehead/blackjack).
second_hand: true
cites:
  - author: Thorp, Edward O.
    title: A Favorable Strategy for Twenty-One
    in: Proceedings of the National Academy of Sciences
    volume: 47
    year: 1961
    pages: 110–112
  - author: Thorp, Edward O.
    title: "Beat the Dealer: A Winning Strategy for the Game of Twenty-One"
    edition: revised
    place: New York
    publisher: Vintage
    year: 1966
tables:
  - file: table.yaml
    name: The strategy of 1956
    study: hand_calculation
    introduction: >-
      Our witness gives one deck, a dealer who stands on soft 17, and no resplitting. The other rules
      are our assumption. H is hit, S stand, P split and N don’t split. D doubles or else hits, and Ds
      doubles or else stands.
statements:
  - file: claims.yaml
    shown_with: hand_calculation
    model_labelled: true
    notation: >-
      The figures of Baldwin and his colleagues are at second hand. They were approximations by design,
      so one that differs from the exact value is no misprint.
