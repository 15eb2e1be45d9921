# `printed` keeps the author's notation. In it, [a]/[b] is a stacked fraction and {a} has a bar over it.
# `reading` is what he meant, and is what gets checked: n × n − 1 is n(n − 1), and a dot multiplies.
# A scheme's line is: place, chances as printed, their reading, winning or losing, and how much.
format_version: 1
source: De Moivre, The Doctrine of Chances, 1756
no_pages: true  # The retyping is headed pp. 69-75, but marks none of those pages.
claims:
  - id: dm-rules
    place: Rules of the Play, before Problem XIII
    statement: The rules settle every place of a turned pack, and are those under which the formulas are checked.
    check: rules_of_play
    game: bassette
    rules:
      - {name: winning, place: odd, except: first, punter: wins}
      - {name: losing, place: even, except: second, punter: loses}
      - {name: the first card, place: first, punter: neither wins nor loses}
      - {name: the face, place: second, punter: loses half}
      - {name: the last card, place: last, punter: neither wins nor loses}

  - id: dm-case1-scheme
    place: Problem XIII, first case, the scheme
    statement: The first scheme gives the chances and the payment at each place, for one copy.
    check: scheme
    copies: 1
    conclusion: dm-case1-loss
    lines:
      - [1, "1", "1", winning, 0]
      - [2, "1", "1", losing, y]
      - [3, "1", "1", winning, 1]
      - [4, "1", "1", losing, 1]
      - [5, "1", "1", winning, 1]
      - [6, "1", "1", losing, 1]
      - ["*", "1", "1", winning, 0]

  - id: dm-case1-loss
    place: Problem XIII, first case, the paragraph after the scheme
    statement: The whole loss with one copy, for any face and for one half.
    check: formulas
    copies: 1
    parts:
      - {quantity: loss, printed: "[y]/[n]", reading: "y/n"}
      - {quantity: loss, face: 1/2, printed: "[1]/[2n]", reading: "1/(2*n)"}

  - id: dm-case2-scheme
    place: Problem XIII, second case, the scheme
    statement: The second scheme gives the chances and the payment at each place, for two copies.
    check: scheme
    copies: 2
    conclusion: dm-case2-loss
    lines:
      - [1, "n − 1", "n-1", winning, 0]
      - [2, "n − 2", "n-2", losing, y]
      - [3, "n − 3", "n-3", winning, 1]
      - [4, "n − 4", "n-4", losing, 1]
      - [5, "n − 5", "n-5", winning, 1]
      - [6, "n − 6", "n-6", losing, 1]
      - [7, "n − 7", "n-7", winning, 1]
      - [8, "n − 8", "n-8", losing, 1]
      - [9, "n − 9", "n-9", winning, 1]
      - ["*", "1", "1", losing, 1]

  - id: dm-case2-sums
    place: Problem XIII, second case, the paragraphs after the scheme
    statement: With two copies, the size and number of the differences, and the number and sum of the terms.
    check: formulas
    copies: 2
    conclusion: dm-case2-loss
    parts:
      - {quantity: difference, nth: 1, printed: "1", reading: "1"}
      - {quantity: difference, nth: 2, printed: "1", reading: "1"}
      - {quantity: difference, nth: 3, printed: "1", reading: "1"}
      - {quantity: number of differences, printed: "[n − 3]/[2]", reading: "(n-3)/2"}
      - {quantity: number of terms, printed: "n − 1", reading: "n-1"}
      - {quantity: sum of all chances, printed: "[n]/[1] × [n − 1]/[2]", reading: "n*(n-1)/2"}

  - id: dm-case2-gain
    place: Problem XIII, second case, the paragraph after the scheme
    statement: The punter's gain with two copies, leaving the face aside.
    check: formulas
    copies: 2
    conclusion: dm-case2-loss
    parts:
      - {quantity: gain, printed: "[n − 3]/[n × n − 1]", reading: "(n-3)/(n*(n-1))"}

  - id: dm-case2-face
    place: Problem XIII, second case, the paragraph after the scheme
    statement: The loss from the face with two copies.
    check: formulas
    copies: 2
    conclusion: dm-case2-loss
    parts:
      - {quantity: loss from the face, printed: "[2n − 4 × y]/[n × n − 1]", reading: "(2*n-4)*y/(n*(n-1))"}

  - id: dm-case2-loss
    place: Problem XIII, second case, the paragraph after the scheme
    statement: The whole loss with two copies, for any face and for one half.
    check: formulas
    copies: 2
    remark: The closing n − 3 is read as one quantity, as it is in the gain from which it comes.
    parts:
      - quantity: loss
        printed: "[2n − 4 × y − n − 3]/[n × n − 1]"
        reading: "((2*n-4)*y - (n-3))/(n*(n-1))"
      - {quantity: loss, face: 1/2, printed: "[1]/[n × n − 1]", reading: "1/(n*(n-1))"}

  - id: dm-case3-scheme
    place: Problem XIII, third case, the scheme
    statement: The third scheme gives the chances and the payment at each place, for three copies.
    check: scheme
    copies: 3
    conclusion: dm-case3-loss
    lines:
      - [1, "n − 1 × n − 2", "(n-1)*(n-2)", winning, 0]
      - [2, "n − 2 × n − 3", "(n-2)*(n-3)", losing, y]
      - [3, "n − 3 × n − 4", "(n-3)*(n-4)", winning, 1]
      - [4, "n − 4 × n − 5", "(n-4)*(n-5)", losing, 1]
      - [5, "n − 5 × n − 6", "(n-5)*(n-6)", winning, 1]
      - [6, "n − 6 × n − 7", "(n-6)*(n-7)", losing, 1]
      - [7, "n − 7 × n − 8", "(n-7)*(n-8)", winning, 1]
      - [8, "n − 8 × n − 9", "(n-8)*(n-9)", losing, 1]
      - ["*", "2 × 1", "2*1", winning, 1]

  - id: dm-case3-sums
    place: Problem XIII, third case, the paragraph after the scheme
    statement: With three copies, the differences, their sum without and with the last term, and the sum of all chances.
    check: formulas
    copies: 3
    conclusion: dm-case3-loss
    parts:
      - {quantity: difference, nth: 1, printed: "2n − 8", reading: "2*n-8"}
      - {quantity: difference, nth: 2, printed: "2n − 12", reading: "2*n-12"}
      - {quantity: difference, nth: 3, printed: "2n − 16", reading: "2*n-16"}
      - {quantity: last difference, printed: "6", reading: "6"}
      - {quantity: sum of differences, printed: "[n − 1]/[1] × [n − 5]/[2]", reading: "(n-1)*(n-5)/2"}
      - {quantity: net winning chances, printed: "[n − 3]/[1] × [n − 3]/[2]", reading: "(n-3)*(n-3)/2"}
      - quantity: sum of all chances
        printed: "[n]/[1] × [n − 1]/[1] × [n − 2]/[3]"
        reading: "n*(n-1)*(n-2)/3"

  - id: dm-case3-gain
    place: Problem XIII, third case, the paragraph after the scheme
    statement: The punter's gain with three copies, leaving the face aside.
    check: formulas
    copies: 3
    conclusion: dm-case3-loss
    parts:
      - quantity: gain
        printed: "[3 . n − 3 . n − 3]/[2 . n . n − 1 . n − 2]"
        reading: "3*(n-3)*(n-3)/(2*n*(n-1)*(n-2))"

  - id: dm-case3-face
    place: Problem XIII, third case, the paragraph after the scheme
    statement: The loss from the face with three copies, in two forms.
    check: formulas
    copies: 3
    conclusion: dm-case3-loss
    parts:
      - quantity: loss from the face
        printed: "[3 . n − 2 . n − 3 . y]/[n . n − 1 . n − 2]"
        reading: "3*(n-2)*(n-3)*y/(n*(n-1)*(n-2))"
      - {quantity: loss from the face, printed: "[3y . n − 3]/[n . n − 1]", reading: "3*y*(n-3)/(n*(n-1))"}

  - id: dm-case3-loss
    place: Problem XIII, third case, the paragraph after the scheme
    statement: The whole loss with three copies, for any face and for one half.
    check: formulas
    copies: 3
    parts:
      - quantity: loss
        printed: "[3y . n − 3]/[n . n − 1] − [3 . n − 3 . n − 3]/[2 . n . n − 1 . n − 2]"
        reading: "3*y*(n-3)/(n*(n-1)) - 3*(n-3)*(n-3)/(2*n*(n-1)*(n-2))"
      - {quantity: loss, face: 1/2, printed: "[3n − 9]/[2 . n . n − 1 . n − 2]", reading: "(3*n-9)/(2*n*(n-1)*(n-2))"}

  - id: dm-case4-scheme
    place: Problem XIII, fourth case, the scheme
    statement: The fourth scheme gives the chances and the payment at each place, for four copies.
    title: A losing place is called a winning one
    context: >-
      De Moivre’s “scheme” lists the places at which the punter’s card can first turn up when all four
      copies are still to come. Each line gives the chances of that place, and the stakes won or lost
      there: “6 for winning 1” would mean 6 chances of winning 1 stake.
      The last line stands for the latest such place, which is an even one and so loses 1 stake.
    check: scheme
    copies: 4
    conclusion: dm-case4-loss
    lines:
      - [1, "n − 1 × n − 2 × n − 3", "(n-1)*(n-2)*(n-3)", winning, 0]
      - [2, "n − 2 × n − 3 × n − 4", "(n-2)*(n-3)*(n-4)", losing, y]
      - [3, "n − 3 × n − 4 × n − 5", "(n-3)*(n-4)*(n-5)", winning, 1]
      - [4, "n − 4 × n − 5 × n − 6", "(n-4)*(n-5)*(n-6)", losing, 1]
      - [5, "n − 5 × n − 6 × n − 7", "(n-5)*(n-6)*(n-7)", winning, 1]
      - [6, "n − 6 × n − 7 × n − 8", "(n-6)*(n-7)*(n-8)", losing, 1]
      - [7, "n − 7 × n − 8 × n − 9", "(n-7)*(n-8)*(n-9)", winning, 1]
      - ["*", "3 × 2 × 1", "3*2*1", winning, 1]

  - id: dm-case4-sums
    place: Problem XIII, fourth case, the paragraph after the scheme
    statement: With four copies, the last difference, the number p of differences and their sum, and the sum of all chances.
    check: formulas
    copies: 4
    conclusion: dm-case4-loss
    parts:
      - {quantity: last difference, printed: "18", reading: "18"}
      - {quantity: number of differences, printed: "[n − 5]/[2]", reading: "(n-5)/2"}
      - {quantity: sum of differences, printed: "p × {p + 1} × {4p + 5}", reading: "p*(p+1)*(4*p+5)"}
      - quantity: sum of differences
        printed: "[n − 5]/[2] × [n − 3]/[2] × [2n − 5]/[1]"
        reading: "(n-5)*(n-3)*(2*n-5)/4"
      - quantity: sum of all chances
        printed: "[n]/[1] × [n − 1]/[1] × [n − 2]/[1] × [n − 3]/[4]"
        reading: "n*(n-1)*(n-2)*(n-3)/4"

  - id: dm-case4-gain
    place: Problem XIII, fourth case, the paragraph after the scheme
    statement: The punter's gain with four copies, leaving the face aside.
    check: formulas
    copies: 4
    conclusion: dm-case4-loss
    parts:
      - quantity: gain
        printed: "[n − 5 . n − 3 . 2n − 5]/[n . n − 1 . n − 2 . n − 3]"
        reading: "(n-5)*(n-3)*(2*n-5)/(n*(n-1)*(n-2)*(n-3))"

  - id: dm-case4-face
    place: Problem XIII, fourth case, the paragraph after the scheme
    statement: The loss from the face with four copies.
    title: A formula gives a quarter of the true loss
    context: >-
      Still with four copies to come, he works out what the punter loses on average by being faced,
      that is, by his card’s coming second. It is one step on the way to the whole loss.
    check: formulas
    copies: 4
    conclusion: dm-case4-loss
    parts:
      - quantity: loss from the face
        printed: "[n − 2 . n − 3 . n − 4 . y]/[n . n − 1 . n − 2 . n − 3]"
        reading: "(n-2)*(n-3)*(n-4)*y/(n*(n-1)*(n-2)*(n-3))"

  - id: dm-case4-loss
    place: Problem XIII, fourth case, the paragraph after the scheme
    statement: The formula for the punter’s whole loss with four copies, for any face and for one half.
    check: formulas
    copies: 4
    parts:
      - quantity: loss
        printed: "[n − 4 . 4y]/[n . n − 1] − [n − 5 . 2n − 5]/[n . n − 1 . n − 2]"
        reading: "(n-4)*4*y/(n*(n-1)) - (n-5)*(2*n-5)/(n*(n-1)*(n-2))"
      - {quantity: loss, face: 1/2, printed: "[3n − 9]/[n . n − 1 . n − 2]", reading: "(3*n-9)/(n*(n-1)*(n-2))"}

  - id: dm-before-turn
    place: Problem XIII, the paragraph after the fourth case
    statement: The loss on a stake laid before the pack is turned, and its size for 52 cards.
    check: before_turn
    face: 1/2
    printed: "[3n − 6]/[n . n − 1 . n − 3]"
    reading: "(3*n-6)/(n*(n-1)*(n-3))"
    about: 1/866

  - id: dm-example1
    place: Problem XIII, Example 1
    statement: The loss with 26 cards in the stock, two of them the punter's.
    check: example
    stock: 26
    copies: 2
    losses: [{face: 1/2, printed: 1/600}]

  - id: dm-example2
    place: Problem XIII, Example 2
    statement: The loss with 8 cards in the stock, three of them the punter's.
    check: example
    stock: 8
    copies: 3
    losses: [{face: 1/2, printed: 1/35}]

  - id: dm-corollary1
    place: Problem XIII, Corollary 1
    statement: The loss grows as the stock shrinks.
    check: fewer_cards
    face: 1/2

  - id: dm-corollary2
    place: Problem XIII, Corollary 2
    statement: At any one stock, the loss is least with two copies, and rises through three and four to one.
    check: ranking
    face: 1/2
    rising: [2, 3, 4, 1]

  - id: dm-face-two-thirds
    place: Problem XIII, Corollary 2, at the end
    statement: With 8 cards in the stock and two copies, the loss at a face of two thirds beside that at one half.
    check: example
    stock: 8
    copies: 2
    losses: [{face: 2/3, printed: 4/63}, {face: 1/2, printed: 1/42}]
