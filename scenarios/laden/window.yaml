title: A window refuses what its bind does not allow, of a request that has every other feature
refs:
  - IBTA 9.3.3.2: A responder checks each request's R_Key, rights and bounds, and on RC NAKs one that fails.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - iWARP verbs 7.10.6.2: An access through a window needs a valid binding, the QP that bound it, and the window's own
      rights and bounds.
  - iWARP verbs 7.10.2: After a bind, the window answers to no key byte but that bind's.
  - ibv_alloc_mw(3) DESCRIPTION: Access lasts until deallocation, an empty bind (type 1) or invalidation (type 2).
only: ib
matrix:
  op:
    inline:       {<<: &write {verb: write, needs: remote_write, other: remote_read, size: 24, takes: false,
                               local: [buf(4K..4K+7), buf(5K..5K+17)]}, inline: true}
    write_imm:    {<<: *write, imm: 7, wake: true, takes: true}
    long_write:   {<<: *write, imm: 7, wake: true, size: 2500, local: &long [buf(4K..5K), buf(6K..6K+1476)]}
    read:         &read {verb: read, needs: remote_read, other: remote_write, size: 24, takes: false,
                         local: buf(4K..4K+24)}
    long_read:    {<<: *read, size: 2500, local: *long}
    fetch_add:    &atomic {<<: *read, verb: fetch_add, needs: remote_atomic, size: 8, local: buf(4K..4K+8)}
    compare_swap: {<<: *atomic, verb: compare_swap}
  window:
    type1:      {type: 1, base: pool, invalidates: false, revoke: {server.bind: {mw: win, over: pool(0..0)}}}
    zero_based: {type: 2, base: win,  invalidates: true,  revoke: {server.local_inv: second}, flag: zero_based}
  rule:
    stale:    {rkey: first,  right: $op.needs}
    no_right: {rkey: second, right: $op.other}
    revoked:  {rkey: second, right: $op.needs, then: $window.revoke}
    other_qp: {rkey: second, right: $op.needs, binder: sibling}
exclude:
  - {window: type1, rule: other_qp}
qp: {path_mtu: 1K}

server:
  shared:  {srq: 4}
  qp:      {srq: shared}
  sibling: {qp: RC}
  pool:    {mr: 8K, access: [local_write, mw_bind, $op.needs]}
  win:     {mw: $window.type}
client:
  partner: {qp: RC, to: sibling}
  buf:     {mr: 8K, access: [local_write]}

steps:
  - server.bind:      {mw: win, over: pool, access: [$op.needs, $window.flag], as: first}
  - client.$op.verb:  {local: buf(0..8), remote: win(0..8)}
  - {server.local_inv: first, only: $window.invalidates}
  - server.bind:      {qp: $rule.binder, mw: win, over: pool, access: [$rule.right, $window.flag], as: second}
  - {server.post_recv: {srq: shared, as: notice}, only: $op.takes}
  - $rule.then
  - client.$op.verb:  {local: $op.local, remote: "${window.base}(4K..4K+$op.size)", rkey: $rule.rkey, imm: $op.imm,
                       inline: $op.inline, solicited: $op.wake, signaled: false, fence: true}
    expect: refused
  # No source says whether such a write uses up one of the SRQ's receives.
  - {server.poll: notice, expect: [any_error, silence], only: $op.takes}
  - check: no_effect
