format_version: 1
title: De Moivre’s problem on Bassette
author: De Moivre
introduction: >-
  Abraham De Moivre (1667–1754), a French refugee in London and a founder of the theory of probability,
  calculated what the punter loses, and gave the answer as a table in The Doctrine of Chances.
subject: De Moivre’s Bassette table
order: 1
citation:
  author: De Moivre, Abraham
  title: The Doctrine of Chances
  edition: 3rd
  place: London
  publisher: A. Millar
  year: 1756
  part: Problem XIII
  pages: 69–75
provenance: Read in a modern retyping, which has not been compared with the book.
studies: [bassette_simulation, banking_games]
tables:
  - file: table.yaml
    name: De Moivre’s Bassette table of 1756
    witnesses:
      - {name: retyping, kind: modern retyping, compared_with_print: false}
    printed_cells: 96
    study: bassette_table
    introduction: De Moivre takes the face to be one half.
statements:
  - file: claims.yaml
    group: old_texts
    model_labelled: true
    introduction: >-
      De Moivre works out what a player against the bank, the punter, loses at Bassette. He takes four
      cases, as one, two, three or four cards of the punter’s rank (its copies) are still to come.
    notation: >-
      Here n or N is the number of cards still covered, k the number of copies, and y the part of the
      stake lost on a faced card. In his notation a dot multiplies, and n × n − 1 means n(n − 1).
