- id: fair
  statement: A coin shows heads half of the time.
  figure: heads
  sources: [models]
  paper: 50
  unit: "%"
  ours: {measure: [coin, heads]}
  rule: {within: 2}
