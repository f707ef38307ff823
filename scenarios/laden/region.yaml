title: A region refuses what its key does not allow, of a request that has every other feature
refs:
  - IBTA 9.3.3.2: A responder checks each request's R_Key, rights and bounds, and on RC NAKs one that fails.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.9: Any access through a key that has been deallocated fails with a protection error.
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
  rule:
    key_byte:     {at: 4K, wholly: true, rkey: pool.rkey^0x40}
    no_right:     {at: 4K, wholly: true, rkey: closed}
    other_pd:     {at: 4K, wholly: true, rkey: foreign}
    deregistered: {at: 4K, wholly: true, rkey: former}
    before:       {at: 56, wholly: false, rkey: pool}
    after:        {at: 8K+8-$op.size, wholly: false, rkey: pool}
qp: {path_mtu: 1K}

server:
  shared:  {srq: 4}
  qp:      {srq: shared}
  far:     {pd: new}
  arena:   {memory: 12K}
  pool:    {mr: arena(64..8K), access: [local_write, $op.needs]}
  closed:  {mr: pool, access: [local_write, $op.other]}
  foreign: {mr: pool, access: [local_write, $op.needs], pd: far}
  former:  {mr: pool, access: [local_write, $op.needs]}
client:
  buf:     {mr: 8K, access: [local_write]}

steps:
  - client.$op.verb:  {local: buf(0..8), remote: former(3K..3K+8)}
  - server.destroy:   former
  - {server.post_recv: {srq: shared, as: notice}, only: $op.takes}
  - client.$op.verb:  {local: $op.local, remote: arena($rule.at..$rule.at+$op.size), rkey: $rule.rkey, imm: $op.imm,
                       inline: $op.inline, solicited: $op.wake, signaled: false, fence: true}
    expect: refused
  # No source says whether such a write uses up one of the SRQ's receives.
  - {server.poll: notice, expect: [any_error, silence], only: $op.takes}
  - check: {arena(0..64): untouched, arena(8K..12K): untouched, buf(4K..4K+8): untouched}
  # A long transfer may have moved the bytes that are within the bounds.
  - {check: no_effect, only: $rule.wholly}
