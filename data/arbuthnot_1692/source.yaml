format_version: 1
title: Arbuthnot’s odds at Hazard and other games of dice
author: Arbuthnot
subject: the arithmetic of gaming
order: 9
citation:
  author: Arbuthnot, John
  title: Of the Laws of Chance, or, A Method of Calculation of the Hazards of Game
  place: London
  publisher: Printed by Benj. Motte, and sold by Randall Taylor
  year: 1692
  pages: 60–92
provenance: >-
  Attributed to Arbuthnot by Wing (A3602). Read in the Text Creation Partnership’s transcription,
  A25748.
statements:
  - file: claims.yaml
    group: old_texts
    model_labelled: true
    introduction: >-
      Hazard is played with two dice. One player, the caster, throws for a number from 5 to 9, called the
      main, and the setter bets against him.
    notation: >-
      In Arbuthnot’s Hazard, ways(t) of the 36 throws of two dice give t. The caster wins at once with
      the main, with 12 if it is 6 or 8 and with 11 if it is 7, and loses with any other 2, 3, 11 or 12.
      With another t he wins if it comes again before the main, and later(t) is what those throws are worth.
