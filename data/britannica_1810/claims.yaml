# A and B are two machine readings of the same pages. They agree wherever no `readings` are given,
# except that B lacks rules 1 to 3 of Basset. In `printed`, [a]/[b] is a stacked fraction.
format_version: 1
source: Encyclopaedia Britannica, 4th edition, 1810
claims:
  - id: eb-basset-rules
    statement: The numbered rules of Basset, which say who wins at each place.
    title: Two rules of the game contradict each other
    context: >-
      The article repeats De Moivre’s rules, numbering the places of the cards as they are dealt. Its
      rule 6 makes the punter lose in the even places, and its rule 5 makes him win in those same places.
    quotation: in any even place, except the first, he wins
    place: Vol. 3, “Basset”, rules 5 to 9
    retells: dm-rules
    check: rules_of_play
    game: bassette
    conclusion: eb-basset-corollary2
    remark: Both machine readings have these rules alike.
    rules:
      - {name: rule 5, place: even, except: first, punter: wins}
      - {name: rule 6, place: even, except: second, punter: loses}
      - {name: rule 7, place: first, punter: neither wins nor loses}
      - {name: rule 8, place: second, punter: loses half}
      - {name: rule 9, place: last, punter: neither wins nor loses}

  - id: eb-basset-corollary1
    statement: The smaller the stock, the more the punter loses.
    place: Vol. 3, “Basset”, first inference from the table
    retells: dm-corollary1
    check: fewer_cards
    face: 1/2

  - id: eb-basset-corollary2
    statement: With a given number of cards left, two copies cost the punter least, then three, then four, and one most.
    place: Vol. 3, “Basset”, second inference from the table
    retells: dm-corollary2
    check: ranking
    face: 1/2
    rising: [2, 3, 4, 1]

  - id: eb-basset-per-cent
    statement: The banker's gain on every 100 pounds staked at Basset.
    place: Vol. 3, “Basset”, after the inferences from the table
    check: gain_per_cent
    game: bassette
    readings:
      - {witnesses: [A], printed: 15s. 3d., reading: 15s. 3d.}
      - {witnesses: [B], printed: 1s. 3d., reading: 1s. 3d.}

  - id: eb-pharaon-rules
    statement: The rules of Pharaon settle every place, and are those under which the formulas are checked.
    place: Vol. 16, “Pharaon”, the rules
    check: rules_of_play
    game: pharaon
    rules:
      - {name: the right hand, place: odd, punter: loses}
      - {name: the left hand, place: even, punter: wins}
      - {name: twice in a couple, place: doublet, punter: loses half}
      - {name: the last card, place: last, punter: neither wins nor loses}
      - {name: the last couple, place: last doublet, punter: loses}

  - id: eb-pharaon-case1
    statement: The banker's gain at Pharaon with one copy.
    place: Vol. 16, “Pharaon”, first case
    check: pharaon_formulas
    copies: 1
    parts:
      - readings:
          - {witnesses: [A, B], printed: "[1]/[n]", reading: "1/n"}

  - id: eb-pharaon-case2
    statement: The banker's gain at Pharaon with two copies, for any y and for one half.
    place: Vol. 16, “Pharaon”, second case
    check: pharaon_formulas
    copies: 2
    parts:
      - readings:
          - witnesses: [A]
            printed: "[n − 2]/[n] × y + [2]/[n × n − 1]"
            reading: "(n-2)/n*y + 2/(n*(n-1))"
          - witnesses: [B]
            printed: "[n − 2]/[n] × [y]/[n − 1] + [2]/[n × n − 1]"
            reading: "(n-2)/n*y/(n-1) + 2/(n*(n-1))"
      - face: 1/2
        readings:
          - {witnesses: [A], printed: "[n + 1]/[n × n − 1]", reading: "(n+1)/(n*(n-1))"}
          - {witnesses: [B], printed: "[1]/[n] × [1]/[n − 1]", reading: "1/(n*(n-1))"}

  - id: eb-pharaon-case3
    statement: The banker's gain at Pharaon with three copies, for any y and for one half.
    title: A formula for Pharaon has a letter in place of a figure
    context: >-
      The article gives the banker’s average gain, as a part of the stake, when three cards of the
      punter’s rank are still to come.
    place: Vol. 16, “Pharaon”, third case
    check: pharaon_formulas
    copies: 3
    see_also: eb-pharaon-order
    remark: Two machines may misread one character alike, so the page itself may be right.
    parts:
      - readings:
          - {witnesses: [A], printed: "[3y]/[2 × n − 1]", reading: "3*y/(2*(n-1))"}
          - {witnesses: [B], printed: "[3]/[2 × n − 1]", reading: "3/(2*(n-1))"}
      - face: 1/2
        readings:
          - {witnesses: [A, B], printed: "[3]/[n × n − 1]", reading: "3/(n*(n-1))"}

  - id: eb-pharaon-case4
    statement: The banker's gain at Pharaon with four copies, for any y and for one half.
    place: Vol. 16, “Pharaon”, fourth case
    check: pharaon_formulas
    copies: 4
    parts:
      - readings:
          - {witnesses: [A], printed: "[2n − 5]/[n − 1 × n − 3] y", reading: "(2*n-5)*y/((n-1)*(n-3))"}
          - {witnesses: [B], printed: "[2]/[n − 1] × [5]/[n − 3]", reading: "2/(n-1)*5/(n-3)"}
      - face: 1/2
        readings:
          - {witnesses: [A], printed: "[2n − 5]/[2 × n − 1 × n − 3]", reading: "(2*n-5)/(2*(n-1)*(n-3))"}
          - {witnesses: [B], printed: "[2]/[n − 1] × [5]/[n − 3]", reading: "2/(n-1)*5/(n-3)"}

  - id: eb-pharaon-order
    statement: With a given number of cards left at Pharaon, two copies cost the punter least, then three, then one, and four most.
    place: Vol. 16, “Pharaon”, after the fourth case
    check: ranking
    game: pharaon
    face: 1/2
    rising: [2, 3, 1, 4]

  - id: eb-pharaon-per-cent
    statement: The banker's gain on every 100 pounds staked at Pharaon.
    place: Vol. 16, “Pharaon”, at the end
    check: gain_per_cent
    game: pharaon
    remark: Both machines have 21. for the pounds, which we take for 2l., a 2 and the sign for pounds.
    readings:
      - {witnesses: [A, B], printed: 21. 19s. 10d., reading: 2l. 19s. 10d.}

  - id: eb-pharaon-credit
    statement: De Moivre tabulated the gain at Pharaon and proved the sum per cent, from his pages 77 and 105 on.
    place: Vol. 16, “Pharaon”, at the end
    check: unavailable
    needs: [those pages of The Doctrine of Chances]
