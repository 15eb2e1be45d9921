# `shorthand` lets plain text stand for a list of one, or for a set with just that key.
type: object
additionalProperties: false
required: [format_version, witnesses]
properties:
  format_version: {type: integer, enum: [1]}
  title: {type: string}
  citation: {type: string}
  provenance: {type: string}
  witnesses:
    type: array
    shorthand: true
    minItems: 1
    items:
      type: object
      shorthand: file
      additionalProperties: false
      required: [file]
      properties:
        file: {type: string}
        name: {type: string}
        printing: {type: string}
        layout: &layout {type: string, enum: [grid, list]}
        delimiter: &delimiter {type: string}
        decimal: &decimal {type: string, enum: [point, comma, ".", ","]}
        sheet: &sheet {type: string}
        encoding: &encoding {type: string}
        header_line: &header_line {type: integer, minimum: 1}
        table: &table {type: integer, minimum: 1}
        header_lines: &header_lines {type: integer, minimum: 0}
        label_columns: &column_names {type: array, shorthand: true, minItems: 1, items: {type: string}}
        ignore: *column_names
        region: &numbers {type: [string, array], items: {type: string}}
        pages: *numbers
        rotate: &rotate {type: string}
        pdf_text: &pdf_text {type: string, enum: [auto, use, ignore]}
        legend: &legend {type: object, additionalProperties: {type: string}}
        notation: &notation {type: string}
        label_notation: *notation
        columns: &columns
          type: object
          additionalProperties:
            type: object
            additionalProperties: false
            properties:
              notation: *notation
              parts: {type: array, minItems: 2, items: {type: string}}
  notation: *notation
  label_notation: *notation
  columns: *columns
  # Each is checked against notation.yaml.
  notations: {type: object}
  model: {type: string}
  # One for all; or a list of `HEADING: EXPR` and a bare one; or a set of them by heading.
  formula: &by_heading {type: [string, array, object], items: {type: string}, additionalProperties: {type: string}}
  parameters: {type: object, additionalProperties: {type: string}}
  fit: {type: [string, array], items: {type: string}}
  method: *by_heading
  tolerance: *by_heading
  labels: {type: object, additionalProperties: {type: string}}
  layout: *layout
  delimiter: *delimiter
  decimal: *decimal
  sheet: *sheet
  encoding: *encoding
  header_line: *header_line
  table: *table
  header_lines: *header_lines
  label_columns: *column_names
  ignore: *column_names
  region: *numbers
  pages: *numbers
  rotate: *rotate
  pdf_text: *pdf_text
  legend: *legend
  rules:
    type: object
    additionalProperties: false
    properties:
      preset: {type: string}
      decks: {type: integer}
      h17: {type: boolean}
      das: {type: boolean}
      double: {type: string}
      max_hands: {type: integer}
      surrender: {type: boolean}
      hole_card: {type: boolean}
      payout: {type: string}
      resplit_aces: {type: boolean}
