title: A key that has just served 70 requests serves no other PD, QP or operation
refs:
  - IBTA 9.3.3.2: A responder checks each request's R_Key, rights and bounds, and on RC NAKs one that fails.
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.10.6.2: An access through a window needs a valid binding, the QP that bound it, and the window's own
      rights and bounds.
matrix:
  op: {write: {verb: write, other: read}, read: {verb: read, other: write}}
  misuse:
    other_pd:    {key: pool, verb: $op.verb,  qp: stranger, pd: far, bound: false}
    window_pd:   {key: win,  verb: $op.verb,  qp: stranger, pd: far, bound: true, object: {mw: 1}, bind: mw_bind}
    window_qp:   {key: win,  verb: $op.verb,  qp: stranger, bound: true, object: {mw: 2}, bind: mw_bind}
    other_verb:  {key: pool, verb: $op.other, bound: false}
    window_verb: {key: win,  verb: $op.other, bound: true, object: {mw: 2}, bind: mw_bind}

server:
  far:      {pd: new}
  sibling:  {qp: RC, pd: $misuse.pd}
  pool:     {mr: 64, access: [local_write, remote_$op.verb, $misuse.bind]}
  win:      $misuse.object
client:
  stranger: {qp: RC, to: sibling}
  buf:      {mr: 64, access: [local_write]}

steps:
  - {server.bind: {mw: win, over: pool, access: [remote_$op.verb]}, only: $misuse.bound}
  - client.$op.verb:     {local: buf(0..8), remote: "${misuse.key}(0..8)", repeat: 70}
  - client.$misuse.verb: {qp: $misuse.qp, local: buf(8..16), remote: "${misuse.key}(8..16)"}
    expect: refused
  - check: no_effect
