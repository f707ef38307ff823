title: A fast registration refuses what it does not allow, of a request that has every other feature
refs:
  - IBTA 9.3.3.2: A responder checks each request's R_Key, rights and bounds, and on RC NAKs one that fails.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.8: No memory can be reached through a key that is invalid.
only: ib
matrix:
  op:
    write:     {verb: write,     size: 24,   needs: remote_write,  other: remote_read, inline: true}
    long:      {verb: write,     size: 2500, needs: remote_write,  other: remote_read}
    long_read: {verb: read,      size: 2500, needs: remote_read,   other: remote_write}
    fetch_add: {verb: fetch_add, size: 8,    needs: remote_atomic, other: remote_write}
  rule:
    key_byte:    {rkey: key^0x40, right: $op.needs, quiet: false}
    no_right:    {rkey: key,      right: $op.other, quiet: false}
    invalidated: {rkey: key,      right: $op.needs, quiet: true}
qp: {path_mtu: 1K}

server:
  pages: {memory: 8K}
  frmr:  {fast_mr: 2}
  other: {fast_mr: 2}
client:
  buf:   {mr: 8K, access: [local_write]}

steps:
  - server.post_fast_reg: {mr: frmr, over: pages, access: [local_write, $rule.right], signaled: false, as: key}
  - {server.post_local_inv: {key: key, signaled: false, fence: true}, only: $rule.quiet}
  # Another registration of the same bytes works, and shows that the unsignalled requests are done.
  - server.fast_reg: {mr: other, over: pages, access: [local_write, $op.needs]}
  - client.$op.verb: {local: buf(0..8), remote: other(0..8)}
  - client.$op.verb: {local: buf(4K..4K+$op.size), remote: frmr(4K..4K+$op.size), rkey: $rule.rkey,
                      inline: $op.inline, signaled: false, fence: true}
    expect: refused
  - check: no_effect
