format_version: 1
title: Woerde’s history of counting cards at blackjack
author: Woerde
subject: the arithmetic of gaming
order: 4
citation:
  author: Woerde, Peter
  title: The History of the Mathematics of Card Counting
  year: undated
provenance: Read in a machine-made text.
cites:
  - authors: ["Baldwin, Roger R.", "Cantey, Wilbert E.", "Maisel, Herbert", "McDermott, James P."]
    title: The Optimum Strategy in Blackjack
    in: Journal of the American Statistical Association
    volume: 51
    number: 275
    year: 1956
    pages: 429–439
  - author: Thorp, Edward O.
    title: "Beat the Dealer: A Winning Strategy for the Game of Twenty-One"
    place: New York
    publisher: Blaisdell
    year: 1962
studies: [exact_blackjack, blackjack_counting]
statements:
  - file: claims.yaml
    group: essay
    shown_with: exact_blackjack
    introduction: Woerde’s essay tells how mathematicians learnt to beat the casino at blackjack.
    model_labelled: true
  - file: simulated_claims.yaml
    group: simulated
    shown_with: blackjack_counting
    model_labelled: true
