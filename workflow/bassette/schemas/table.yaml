type: object
additionalProperties: false
required: [format_version, witnesses, model]
properties:
  format_version: {type: integer, enum: [1]}
  title: {type: string}
  citation: {type: string}
  provenance: {type: string}
  witnesses:
    type: array
    minItems: 1
    items:
      type: object
      additionalProperties: false
      required: [file]
      properties:
        file: {type: string}
        name: {type: string}
  model: {type: string}
  parameters: {type: object, additionalProperties: {format: fraction}}
  layout: {type: string, enum: [grid, list]}
