format: 1
about: Dark on white, for a bright room or a printed page
roles:
  text: {fg: '#262626', bg: '#ffffff'}
  strong: {fg: '#000000', bold: true}
  muted: {fg: '#626262'}
  faint: {fg: '#b2b2b2'}
  accent: {fg: '#005faf'}
  good: {fg: '#008700'}
  warning: {fg: '#af5f00'}
  bad: {fg: '#d70000', bold: true}
  key: {fg: '#005faf', bold: true}
  bar: {bg: '#e4e4e4'}
  panel: {bg: '#eeeeee'}
  selected: {bg: '#dadada'}
  picked: {fg: '#ffffff', bg: '#000000', bold: true, underline: true}
  served: {fg: '#ffffff', bg: '#008700'}
  served_alt: {fg: '#ffffff', bg: '#005f00'}
  broadcast: {fg: '#ffffff', bg: '#005fd7'}
  broadcast_alt: {fg: '#ffffff', bg: '#005f87'}
  replayed: {fg: '#ffffff', bg: '#d70000'}
  replayed_alt: {fg: '#ffffff', bg: '#af0000'}
  waiting: {fg: '#000000', bg: '#ffd75f'}
  waiting_alt: {fg: '#000000', bg: '#ffaf00'}
  row: {fg: '#626262', bg: '#dadada'}
  row_alt: {fg: '#626262', bg: '#eeeeee'}
ramp: ['#ffafaf', '#ffd7af', '#ffffaf', '#afffaf', '#afffff', '#afd7ff', '#d7afff', '#ffafd7']
