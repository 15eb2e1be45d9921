format_version: 1
title: Four cells of Hoyle’s table of Pharaon
subject: the arithmetic of gaming
order: 3
citation: {title: "Hoyle’s Games, Improved and Enlarged", year: undated, pages: 66}
second_hand: true
tables:
  - file: table.yaml
    shown_with: banking_games
