# We hold a modern retyping of Richard J. Pulskamp's English translation, not the French page.
# In `printed`, [a]/[b] is a stacked fraction. `reading` is what gets checked. A is the stake.
format_version: 1
source: D'Alembert, "Bassette", Encyclopédie, 1752
no_pages: true  # The translation marks none of the pages of volume II.
claims:
  - id: da-arrangements
    place: The six-card example, before the first displayed sum
    statement: >-
      Five covered cards have 120 orders. In 24 each the punter's card is null in first place, faced,
      winning, losing, and null in last place. Each other first card leaves it 6 times in each later place.
    check: arrangements
    covered: 5
    total: 120
    outcomes: [[0, 24], [2/3, 24], [-1, 24], [1, 24], [0, 24]]
    in_each_column: 6

  - id: da-six-cards
    place: The six-card example, first displayed sum
    statement: With six cards, one of them the punter's, the banker gains on average 2/15 of the stake, or 8 sous on an écu.
    check: advantage
    covered: 5
    counting: gain
    printed: "[24 × 2/3 A + 24 × −A + 24 × A]/[120]"
    reading: "(24*(2/3)*A + 24*(-A) + 24*A)/120"
    result: {printed: "[2]/[15] A", reading: "(2/15)*A"}
    coin: {sous: 8, sous_in_ecu: 60}

  - id: da-montmort-sum
    place: The second displayed sum, in the paragraph on Montmort's way of counting
    statement: Counting what the banker takes back from both stakes, as Montmort does, the displayed sum gives the same advantage.
    title: One term of a sum leaves out the banker’s own stake
    context: >-
      The sum adds up what the banker takes from the table over all 120 orders of the five covered cards.
      In 24 of them the punter is faced, and the banker takes back his own stake with two thirds of the
      punter’s: five thirds of a stake in all.
    see_also: da-faced-return
    check: advantage
    covered: 5
    counting: return
    conclusion: da-six-cards
    printed: "[24 × A + 24 × 2/3 A + 24 × 0A + 24 × 2A + 24 × A]/[120]"
    reading: "(24*A + 24*(2/3)*A + 24*0*A + 24*2*A + 24*A)/120"
    result: {printed: "A + [2]/[15] A", reading: "A + (2/15)*A"}

  - id: da-faced-return
    place: The paragraph on Montmort's way of counting, before the second displayed sum
    statement: When the card is faced, the banker takes back his own stake and two thirds of the punter’s.
    check: faced_return
    printed: "A + [2]/[3] A"
    reading: "A + (2/3)*A"

  - id: da-order
    place: The last paragraph but one
    statement: >-
      By Montmort's account the banker gains least on a card that has passed twice, more when it has
      passed once, more again at three times, and most when it has not passed.
    check: ranking
    face: 2/3
    rising: [2, 3, 1, 4]
    contrast_face: 1/2

  - id: da-order-pharaon
    place: The last paragraph but one
    statement: The same ranking holds at Pharaon.
    check: ranking
    game: pharaon
    face: 1/2
    rising: [2, 3, 1, 4]

  - id: da-less-than-pharaon
    place: The last paragraph
    statement: The banker's advantage is smaller at Bassette than at Pharaon.
    check: less_than_pharaon
    face: 2/3

  - id: da-face-half
    place: The last paragraph
    statement: A face of one half would leave the banker a much smaller advantage.
    check: much_less
    face: 1/2
    remark: The text gives no figure for "much". We read it as at most half.
    at_most: 1/2

  - id: da-face-third
    place: The last paragraph
    statement: A face of one third would put the banker at a disadvantage.
    check: banker_loses
    face: 1/3

  - id: da-sauveur
    place: The paragraph after the rules
    statement: Jacques Bernoulli showed that Sauveur's six tables of 1679 are not wholly right.
    check: unavailable
    needs: [Sauveur's tables in the Journal des Sçavans, Bernoulli's Ars Conjectandi]
