format_version: 1
title: The Britannica’s articles on Basset and Pharaon
author: the Britannica
subject: the arithmetic of gaming
order: 3
citation:
  title: Basset, and Pharaon
  in: Encyclopaedia Britannica
  volume: 3 and 16
  edition: 4th
  place: Edinburgh
  year: 1810
provenance: >-
  Read in two machine readings of the National Library of Scotland’s scans, A from
  jburnford/Encyclopedia_Britannica_1771-1860 and B from jburnford/early_encyclopedia_britannica
  on GitHub. We have not seen the pages.
studies: [gain_per_cent]
statements:
  - file: claims.yaml
    group: old_texts
    model_labelled: true
    introduction: >-
      The Britannica retells De Moivre on Bassette, which it spells Basset, and on Pharaon, a kindred
      game that is also dealt two cards at a time.
    notation: >-
      Here n or N is the number of cards left, and n × n − 1 means n(n − 1). At Pharaon y is the part of
      the stake lost when both cards of a pair are of the punter’s rank.
    caveat: We have two machine-made transcriptions of the Britannica. They agree in each slip, but may have misread the page alike.
