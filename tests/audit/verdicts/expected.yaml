# The right audit of each small case. The keys are explained in tests/listings.py.

# A sound table is accused, through an invented notation, method or shift.
- {file: small_whole_numbers.csv, formula: 12/row, faults: [], checked: 12}
- {file: long_constant.csv, formula: 27.32166155471*row, faults: [], checked: 46, never_says: "author's slip", auto: true}
- {file: round_step.csv, formula: (12+11/60+27/3600)*row, faults: [], checked: 13, auto: true}
- {file: three_figures.csv, formula: (900/row)^3, faults: [13], checked: 26}
- {file: mixed_places.csv, formula: sqrt(row), faults: [], checked: 34, auto: true}
- {file: stray_heading.html, formula: sqrt(row), faults: [], checked: 24, never_says: shifted}
- {file: letter_headings.csv, formula: row^col, faults: []}

# A corrupt table passes.
- {file: differences_beside_logs.csv, formula: log10(row), faults: [], checked: 60, never_says: 10 added}
- {file: short_slips.csv, formula: log10(row), faults: [28, 30, 31, 32]}
- file: half_slips.csv
  formula: sqrt(row)
  faults: [5, 6, 7, 10, 12, 13, 14, 15, 17, 23, 25, 27, 28, 30, 32, 34, 36, 37, 38, 39, 43, 45, 46, 47, 50, 51, 53, 55, 57, 58]
- {file: random_digits.csv, formula: sqrt(row), strict: 1, never_says: no fault was found}

# The formula could have settled how to read it.
- {file: thousands_by_points.tsv, formula: row**2, faults: [], checked: 20}
- {file: thousands_by_commas.tsv, formula: row**2, faults: [], checked: 20}
- {file: numbers_for_a_heading.csv, formula: row*col+7, faults: [], checked: 48}
- {file: columns_not_to_join.csv, formula: ["a: floor(row*row/60)", "b: row*row-60*floor(row*row/60)"], faults: [], checked: 48}
- {file: minutes_label.csv, formula: 2/tan(radians(row/60)), faults: [], checked: 60, auto: true}
- {file: half_as_a_label.tsv, formula: 120*sin(radians(row/2)), faults: [], checked: 40, auto: true}
- {file: ragged_sixtieths.tsv, formula: 1+1/row^2, faults: [], checked: 13}
- {file: roman_rows.csv, formula: row^2, faults: [], checked: 12, auto: true}
- {file: mark_on_first_cell.tsv, formula: 7.3*row, faults: [], checked: 12, auto: true}
- {file: comma_twice.tsv, formula: 1.2^row, faults: [], checked: 11, auto: true}
- {file: mixed_marks.tsv, formula: "Compound: 1.04^row", faults: [], checked: 8}
- {file: one_point.html, formula: (1+col/100)**row, faults: [12], checked: 45, auto: true}

# The user's meaning is mistaken, or the cause goes unnamed.
- {file: at_column.csv, formula: "@2: sqrt(row)", faults: [7], checked: 12, auto: true}
- {file: total_row_and_column.csv, formula: "Total: total()", faults: [Total], checked: 3}
- {file: misplaced_point.csv, formula: 9000/row, faults: [21, 22, 23, 24, 25, 26], never_says: no simple slip, auto: true}
- {file: constant_offset.csv, formula: log10(row), says: "0.02", strict: 1}
