title: A QP refuses an operation that it does not allow, of a request that has every other feature
refs:
  - ibv_modify_qp(3) DESCRIPTION: qp_access_flags is the mask of the remote operations that are enabled.
  - iWARP verbs 7.6.3: An access needs the right of the QP as well as that of the region.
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
qp: {path_mtu: 1K}

server:
  shared: {srq: 4}
  qp:     {srq: shared, access: [$op.other]}
  pool:   {mr: 8K, access: [local_write, mw_bind, $op.needs]}
  win:    {mw: 2}
client:
  buf:    {mr: 8K, access: [local_write]}

steps:
  - server.bind:      {mw: win, over: pool, access: [$op.needs, zero_based]}
  - server.post_recv: {srq: shared, as: control}
  - client.send:
  - server.poll:      control
  - {server.post_recv: {srq: shared, as: notice}, only: $op.takes}
  - client.$op.verb:  {local: $op.local, remote: win(4K..4K+$op.size), imm: $op.imm, inline: $op.inline,
                       solicited: $op.wake, signaled: false, fence: true}
    expect: [REM_ACCESS_ERR, REM_INV_REQ_ERR]
  # No source says whether such a write uses up one of the SRQ's receives.
  - {server.poll: notice, expect: [any_error, silence], only: $op.takes}
  - check: no_effect
