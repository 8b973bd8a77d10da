format: 1
about: Bold, with the strongest contrast, for the back of a lecture hall
roles:
  text: {fg: '#000000', bg: '#ffffff', bold: true}
  strong: {fg: '#000000'}
  muted: {fg: '#3a3a3a'}
  faint: {fg: '#808080'}
  accent: {fg: '#0000d7'}
  good: {fg: '#005f00'}
  warning: {fg: '#875f00'}
  bad: {fg: '#d70000'}
  key: {fg: '#0000d7'}
  bar: {bg: '#d0d0d0'}
  panel: {bg: '#eeeeee'}
  selected: {bg: '#ffffaf'}
  picked: {fg: '#ffff00', bg: '#000000', underline: true}
  served: {fg: '#ffffff', bg: '#008700'}
  served_alt: {fg: '#ffffff', bg: '#005f00'}
  broadcast: {fg: '#ffffff', bg: '#005fff'}
  broadcast_alt: {fg: '#ffffff', bg: '#0000af'}
  replayed: {fg: '#ffffff', bg: '#d70000'}
  replayed_alt: {fg: '#ffffff', bg: '#870000'}
  waiting: {fg: '#000000', bg: '#ffff00'}
  waiting_alt: {fg: '#000000', bg: '#ffaf00'}
  row: {fg: '#3a3a3a', bg: '#c6c6c6'}
  row_alt: {fg: '#3a3a3a', bg: '#eeeeee'}
ramp: ['#ff8787', '#ffd787', '#ffff5f', '#87ff87', '#87ffff', '#87afff', '#d787ff', '#ff87d7']
