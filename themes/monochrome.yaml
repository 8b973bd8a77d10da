format: 1
about: No colour at all; NO_COLOR chooses it
roles:
  strong: {bold: true}
  muted: {}
  faint: {dim: true}
  good: {}
  bar: {reverse: true}
  selected: {bold: true}
  picked: {bold: true, underline: true}
  served: {reverse: true}
  broadcast: {reverse: true}
  replayed: {reverse: true, bold: true}
  waiting: {}
  row: {dim: true}
