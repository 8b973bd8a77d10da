format: 1
about: Blue against orange, with no meaning in red against green
roles:
  text: {fg: '#d0d0d0', bg: '#121212'}
  strong: {fg: '#ffffff', bold: true}
  muted: {fg: '#9e9e9e'}
  faint: {fg: '#585858'}
  accent: {fg: '#d7d7ff'}
  good: {fg: '#5fafff'}
  warning: {fg: '#ffff87'}
  bad: {fg: '#ffaf00', bold: true}
  key: {fg: '#87d7ff', bold: true}
  bar: {bg: '#303030'}
  panel: {bg: '#1c1c1c'}
  selected: {bg: '#3a3a3a'}
  picked: {fg: '#000000', bg: '#ffffff', bold: true, underline: true}
  served: {fg: '#000000', bg: '#5fafff'}
  served_alt: {fg: '#000000', bg: '#0087d7'}
  broadcast: {fg: '#000000', bg: '#d7d7ff'}
  broadcast_alt: {fg: '#000000', bg: '#afafd7'}
  replayed: {fg: '#000000', bg: '#ffaf00'}
  replayed_alt: {fg: '#000000', bg: '#d78700'}
  waiting: {fg: '#ffff87', bg: '#444444'}
  waiting_alt: {fg: '#ffff87', bg: '#303030'}
  row: {fg: '#8a8a8a', bg: '#303030'}
  row_alt: {fg: '#8a8a8a', bg: '#1c1c1c'}
ramp: ['#00005f', '#005faf', '#5f5f87', '#6c6c6c', '#87875f', '#875f00']
