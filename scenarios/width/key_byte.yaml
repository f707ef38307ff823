title: Each bit of a key's low byte counts, for a read and for an atomic
refs:
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - IBTA 9.3.3.2: A responder checks each request's R_Key, rights and bounds, and on RC NAKs one that fails.
matrix:
  op: {read: {verb: read, right: remote_read}, compare_swap: {verb: compare_swap, right: remote_atomic}}
  key:
    region: {name: pool, bound: false}
    window: {name: win,  bound: true, object: {mw: 2}, bind: mw_bind}
  bit: [0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80]

server:
  pool: {mr: 64, access: [local_write, $op.right, $key.bind]}
  win:  $key.object
client:
  buf:  {mr: 64, access: [local_write]}

steps:
  - {server.bind: {mw: win, over: pool, access: $op.right}, only: $key.bound}
  - client.$op.verb: {local: buf(0..8), remote: pool(0..8), rkey: $key.name}
  - client.$op.verb: {local: buf(8..16), remote: pool(8..16), rkey: "${key.name}.rkey^$bit"}
    expect: refused
  - check: no_effect
