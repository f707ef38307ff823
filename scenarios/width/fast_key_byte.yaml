title: Each bit of a fast registration's key byte counts, and so does its key's top bit
refs:
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - IBTA 9.3.3.2: A responder checks each request's R_Key, rights and bounds, and on RC NAKs one that fails.
matrix:
  op:  [write, read]
  bit: [0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80, 0x80000000]

server:
  pages: {memory: 4K}
  frmr:  {fast_mr: 1}
client:
  buf:   {mr: 64, access: [local_write]}

steps:
  - server.fast_reg: {mr: frmr, over: pages, access: [local_write, remote_$op], as: key}
  - client.$op:      {local: buf(0..8), remote: frmr(0..8)}
  - client.$op:      {local: buf(8..16), remote: frmr(8..16), rkey: key^$bit}
    expect: refused
  - check: no_effect
