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
        layout: &layout {type: string, enum: [grid, list]}
        delimiter: &delimiter {type: string}
        decimal: &decimal {type: string, enum: [point, comma, ".", ","]}
        sheet: &sheet {type: string}
        header_line: &header_line {type: integer, minimum: 1}
  model: {type: string}
  formula: {type: string}
  parameters: {type: object, additionalProperties: {format: fraction}}
  fit: {type: string}
  labels: {type: object, additionalProperties: {format: fraction}}
  layout: *layout
  delimiter: *delimiter
  decimal: *decimal
  sheet: *sheet
  header_line: *header_line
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
