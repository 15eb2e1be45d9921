# Figures are as printed, and percentages keep their sign.
format_version: 1
source: Woerde, The History of the Mathematics of Card Counting
no_pages: true  # Our copy of the essay has no page numbers.
claims:
  - id: pw-four-cards
    place: Section “Card Counting”
    statement: The player's edge when only three tens and an ace are left.
    check: shoe_value
    rules: &thorp {preset: thorp}
    shoe: 1,0,0,0,0,0,0,0,0,3
    printed: 25%

  - id: pw-four-cards-insured
    place: Section “Card Counting”
    statement: The same, when he may insure.
    check: shoe_value
    rules: *thorp
    shoe: 1,0,0,0,0,0,0,0,0,3
    insurance: taken
    printed: 50%

  - id: pw-sequences
    place: Appendix, “Calculation of Basic Strategy”
    statement: The number of distinct ways in which the dealer can draw to a 9, against (T,6).
    check: sequences
    rules: *thorp
    hand: T,6
    up: 9
    printed: 566

  - id: pw-bust
    place: Appendix, “Calculation of Basic Strategy”
    statement: The chance that the dealer busts from a 9 against (T,6).
    check: hand_value
    rules: *thorp
    hand: T,6
    up: 9
    quantity: bust
    printed: 0.2304

  - id: pw-stand
    place: Appendix, “Calculation of Basic Strategy”
    statement: The value of standing on (T,6) against a 9.
    check: hand_value
    rules: *thorp
    hand: T,6
    up: 9
    quantity: stand
    printed: -0.5392

  - id: pw-hit
    place: Appendix, “Calculation of Basic Strategy”
    statement: The value of drawing to (T,6) against a 9.
    check: hand_value
    rules: *thorp
    hand: T,6
    up: 9
    quantity: hit
    printed: -0.4793

  - id: pw-four-fours
    place: Section “Basic Strategy”
    statement: Against a ten, a total of 16 should hit, but four fours should stand.
    check: composition
    rules: *thorp
    row: hard 16
    hand: 4,4,4,4
    up: T
    by_total: hit
    by_cards: stand

  - id: pw-insurance
    place: Section “Card Counting”
    statement: Basic strategy declines every insurance.
    check: never_insure

  - id: pw-holland-chart
    place: Appendix, “Basic Strategy Charts”
    statement: The three charts are the basic strategy for Holland Casino's game.
    check: chart_is_optimal
    why_searched: The essay gives no full rules.

  - id: pw-baldwin
    place: Sections “How It All Started”, as −0.6%, and “How It Continued”
    statement: Baldwin, Cantey, Maisel and McDermott estimated the player's expectation in 1956.
    check: old_estimate
    reported_by: The essay
    rules: *thorp
    printed: -0.62%
    by_upcard: [0.090, 0.123, 0.167, 0.218, 0.230, 0.148, 0.056, -0.043, -0.176, -0.363]
    remark: The ten are at second hand, from Greg Whitehead's study of the paper.

  - id: pw-thorp-edge
    place: Section “How It Continued”
    statement: Thorp estimated the player's expectation under his basic strategy.
    check: old_estimate
    reported_by: The essay
    rules: *thorp
    printed: -0.21%
    remark: &second_hand We do not hold the first publication, whose rules may differ.

  - id: pw-no-fives
    place: Section “How It Continued”
    statement: Thorp estimated the player's edge with all four fives gone.
    check: old_estimate
    reported_by: The essay
    rules: *thorp
    removed: 5,5,5,5
    printed: 3.3%
    remark: *second_hand

  - id: pw-fives-largest
    place: Section “How It Continued”
    statement: No card's removal changes the player's expectation as much as a five's.
    check: largest_effect
    rules: *thorp
    card: 5

  - id: pw-tens
    place: Section “How It Continued”
    statement: Removing a ten hurts the player, by less than removing a five helps, but all the tens outweigh all the fives.
    check: tens_against
    rules: *thorp
    card: 5

  - id: pw-hi-lo-signs
    place: Section “How It Continued”
    statement: The simple point count's tags, from ace to ten, follow the effects of removal.
    check: tags_follow_effects
    rules: *thorp
    tags: [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1]

  - id: pw-craps
    place: Section “How It All Started”
    statement: The house edge on the best bet at craps.
    check: house_edges
    bets: [{game: "craps, don't pass", printed: 1.4%}, {game: "craps, pass line", printed: 1.4%}]
    remark: The essay doesn't name the bet, so both line bets are checked. Free odds can't be laid alone.

  - id: pw-roulette
    place: Section “How It All Started”
    statement: The house edge at French and at American roulette.
    check: house_edges
    bets: [{game: "roulette, one zero", printed: 2.7%}, {game: "roulette, two zeros", printed: 5.4%}]
    title: The casino’s advantage at roulette is put too high
    context: >-
      To compare blackjack with other games, the essay gives the part of each stake that a casino keeps
      on average, the house edge. At American roulette a ball falls into one of 38 pockets on a wheel,
      and 2 of them, the zeros, are the casino’s.

  - id: pw-blackjack-cheapest
    place: Section “How It All Started”
    statement: Played by the best fixed rules (basic strategy), blackjack gives the house less than craps or roulette does.
    check: cheapest_game
    rules: *thorp
