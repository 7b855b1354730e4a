- id: windowlint
  name: windowlint
  description: Checks the start offset and output hold-back of Stream task scripts.
  entry: windowlint check
  # The installed command. A hook of language `node` would have to build the bundle, which a global install cannot do.
  language: system
  types: [python]
  require_serial: true
