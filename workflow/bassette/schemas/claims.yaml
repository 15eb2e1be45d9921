type: object
additionalProperties: false
required: [format_version, source, claims]
properties:
  format_version: {type: integer, enum: [1]}
  source: {type: string}
  claims:
    type: array
    items:
      type: object
      required: [id, statement, check]
      properties:
        id: {type: string}
        statement: {type: string}
        check: {type: string}
