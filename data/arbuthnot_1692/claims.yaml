# At Hazard the caster wins at once with the main, with 12 if it is 6 or 8, and with 11 if it is 7.
# He loses with any other 2, 3, 11 or 12. Any other throw is his chance, and he wins if it comes
# again before the main. Of the 36 throws, ways(t) give t, and later(t) is what those are worth.
format_version: 1
source: Arbuthnot, Of the Laws of Chance, 1692
claims:
  - id: ja-hazard-7
    statement: With a main of 7, the caster's chances to the setter's are as 244 to 251.
    place: p. 90
    check: figure
    where:
      ways(t): 6 - abs(t - 7)
      later(t): ways(t) * ways(t)/(ways(t) + ways(7))
    expression: (ways(7) + ways(11) + sum(later(t), t, 4, 10) - later(7))/36
    printed: 244 to 251

  - id: ja-hazard-6
    statement: With a main of 6 or 8, the caster's chances to the setter's.
    place: p. 91
    check: figure
    where:
      ways(t): 6 - abs(t - 7)
      later(t): ways(t) * ways(t)/(ways(t) + ways(6))
    expression: (ways(6) + ways(12) + sum(later(t), t, 4, 10) - later(6))/36
    printed: 6961 to 7295

  - id: ja-hazard-5
    statement: With a main of 5 or 9, the caster's chances to the setter's.
    place: p. 92
    check: figure
    title: Two digits of the odds have changed places
    context: Arbuthnot ends his calculation for a main of 5 or 9 with the caster’s chances against the setter’s.
    see_also: ja-hazard-mains
    where:
      ways(t): 6 - abs(t - 7)
      later(t): ways(t) * ways(t)/(ways(t) + ways(5))
    expression: (ways(5) + sum(later(t), t, 4, 10) - later(5))/36
    printed: 1396 to 1493

  - id: ja-share-7
    statement: With a main of 7 and 36 at stake, the caster's share is 17 and this fraction.
    place: p. 90
    check: figure
    title: A fraction has a wrong digit
    context: >-
      On the way to the odds for a main of 7, he divides a stake of 36 between the two players in
      proportion to their chances. The caster’s share is 17 and a fraction.
    conclusion: ja-hazard-7
    remark: The setter's share, in the same sentence, is given as 18 and 14/55.
    where:
      ways(t): 6 - abs(t - 7)
      later(t): ways(t) * ways(t)/(ways(t) + ways(7))
    expression: ways(7) + ways(11) + sum(later(t), t, 4, 10) - later(7) - 17
    printed: 41/59

  - id: ja-share-6
    statement: With a main of 6 or 8 and 36 at stake, the caster's share is 17 and this fraction.
    place: p. 91
    check: figure
    conclusion: ja-hazard-6
    where:
      ways(t): 6 - abs(t - 7)
      later(t): ways(t) * ways(t)/(ways(t) + ways(6))
    expression: ways(6) + ways(12) + sum(later(t), t, 4, 10) - later(6) - 17
    printed: 229/396

  - id: ja-share-5
    statement: With a main of 5 or 9 and 36 at stake, the caster's share is 17 and this fraction.
    place: p. 91
    check: figure
    where:
      ways(t): 6 - abs(t - 7)
      later(t): ways(t) * ways(t)/(ways(t) + ways(5))
    expression: ways(5) + sum(later(t), t, 4, 10) - later(5) - 17
    printed: 229/315

  - id: ja-hazard-mains
    statement: The caster is at a disadvantage with every main, least with 7 and most with 6 or 8.
    place: p. 92
    check: inequality
    where:
      ways(t): 6 - abs(t - 7)
      later(t, m): ways(t) * ways(t)/(ways(t) + ways(m))
      caster(m, nicks): (ways(m) + nicks + sum(later(t, m), t, 4, 10) - later(m, m))/36
    chain: caster(6, ways(12)) < caster(5, 0) < caster(7, ways(11)) < 1/2

  - id: ja-seven-or-more
    statement: The odds on throwing 7 or more with two dice.
    place: p. 60
    check: figure
    where:
      ways(t): 6 - abs(t - 7)
    expression: sum(ways(t), t, 7, 12)/36
    printed: 21 to 15

  - id: ja-raffle-doublets
    statement: The odds that three dice show at least two alike.
    place: p. 63
    check: figure
    expression: 1 - 6*5*4/6**3
    printed: 4 to 5

  - id: ja-raffle
    statement: The odds that three dice show all alike.
    place: p. 63
    check: figure
    expression: 6/6**3
    printed: 1 to 35

  - id: ja-six-in-three
    statement: The odds on a six in three throws of one die.
    place: p. 68
    check: figure
    expression: 1 - (5/6)**3
    printed: 91 to 125

  - id: ja-six-in-four
    statement: The odds on a six in four throws of one die.
    place: p. 69
    check: figure
    expression: 1 - (5/6)**4
    printed: 671 to 625

  - id: ja-seven-in-two
    statement: The odds on a seven in two throws of two dice.
    place: p. 70
    check: figure
    expression: 1 - (30/36)**2
    printed: 11 to 25

  - id: ja-four-dice
    statement: The odds that four dice show at least two alike.
    place: p. 77
    check: figure
    expression: 1 - 6*5*4*3/6**4
    printed: 13 to 5
