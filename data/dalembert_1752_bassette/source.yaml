format_version: 1
title: D’Alembert’s article on Bassette
author: d’Alembert
subject: the arithmetic of gaming
order: 2
citation:
  author: Alembert, Jean d’
  title: Bassette
  in: Encyclopédie, ou Dictionnaire raisonné des sciences, des arts et des métiers
  volume: 2
  place: Paris
  publisher: Briasson, David, Le Breton and Durand
  year: 1752
provenance: Read in a retyping of Richard J. Pulskamp’s English translation.
cites:
  - author: Bernoulli, Jacques
    title: Ars Conjectandi
    place: Basel
    publisher: Thurneysen
    year: 1713
  - author: Montmort, Pierre Rémond de
    title: Essay d’analyse sur les jeux de hazard
    place: Paris
    publisher: Quillau
    year: 1708
    text: A second edition followed in 1713. We don’t know which d’Alembert used.
  - {author: Sauveur, title: "[Six tables on Bassette]", in: Journal des Sçavans, year: 1679}
statements:
  - file: claims.yaml
    group: old_texts
    model_labelled: true
    introduction: >-
      D’Alembert explains Bassette by a deal with only six cards left, one of them in view. In his rules
      a faced card loses two thirds of the stake, and A is the stake.
    caveat: We know d’Alembert only in Pulskamp’s English translation, so the slip may be the translator’s.
