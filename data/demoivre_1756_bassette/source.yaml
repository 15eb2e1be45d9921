format_version: 1
title: De Moivre’s problem on Bassette
author: De Moivre
introduction: >-
  Abraham De Moivre (1667–1754), a French refugee in London and a founder of the theory of probability,
  calculated what the punter loses, and gave the answer as a table in The Doctrine of Chances.
subject: Counting cards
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
    notation: >-
      De Moivre’s notation is read as he meant it, so that n × n − 1 is n(n − 1) and a dot
      multiplies. The number of copies is k.
