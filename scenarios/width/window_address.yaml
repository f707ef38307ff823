title: Each of the high bits of an address counts in a window too
refs:
  - iWARP verbs 7.6.1.1: An address has 64 bits, and a region any alignment and length.
  - ibv_reg_mr(3) DESCRIPTION: An iova is the region's base address, for access through its lkey or its rkey.
  - iWARP verbs 7.10.6.2: An access through a window needs a valid binding, the QP that bound it, and the window's own
      rights and bounds.
only: ib
pairwise:
  window:  {type1: {type: 1}, zero_based: {type: 2, flag: zero_based}}
  op:
    write:     {verb: write,     right: remote_write}
    read:      {verb: read,      right: remote_read}
    fetch_add: {verb: fetch_add, right: remote_atomic}
  address: {bit16: 0x10000, bit32: 0x100000000, bit48: 0x1000000000000, bit63: 0x8000000000000000}

server:
  pool: {mr: 64, access: [local_write, mw_bind, $op.right], iova: 0}
  win:  {mw: $window.type}
client:
  buf:  {mr: 64, access: [local_write]}

steps:
  - server.bind:     {mw: win, over: pool, access: [$op.right, $window.flag]}
  - client.$op.verb: {local: buf(8..16), remote: win(8..16)}
  - client.$op.verb: {local: buf(0..8), remote: win(0..8), remote_addr: $address}
    expect: refused
  - check: no_effect
