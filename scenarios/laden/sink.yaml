title: A result is stored only where its key allows, by a request that has every other feature
refs:
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - iWARP verbs 8.1.3.1: A request that fails completes with its error, and every later one as flushed, signalled or
      not.
  - rdma-unit-test unit/rc_test.cc, ReadInvalidLkey: On RoCE hardware, a bad local key gives LOC_PROT_ERR.
only: ib
matrix:
  fault:
    read_only:    {entry: readonly(4K-8..4K)}
    key_byte:     {entry: {range: buf(4K-8..4K), lkey: buf.lkey^0x40}}
    other_pd:     {entry: foreign(4K-8..4K)}
    deregistered: {entry: {range: buf(4K-8..4K), lkey: former.lkey}}
    past_end:     {entry: {range: arena(4K..4K+8), lkey: buf}}
  op:
    read:         {verb: read,         right: remote_read,   list: [$fault.entry]}
    long_read:    {verb: read,         right: remote_read,   list: [buf(0..2100), $fault.entry]}
    fetch_add:    {verb: fetch_add,    right: remote_atomic, list: [$fault.entry]}
    compare_swap: {verb: compare_swap, right: remote_atomic, list: [$fault.entry]}
qp: {path_mtu: 1K}

server:
  pool:     {mr: 4K, access: [local_write, $op.right]}
client:
  shared:   {srq: 4}
  qp:       {srq: shared}
  far:      {pd: new}
  arena:    {memory: 8K}
  buf:      {mr: arena(0..4K), access: [local_write]}
  readonly: {mr: arena(0..4K)}
  foreign:  {mr: arena(0..4K), access: [local_write], pd: far}
  former:   {mr: arena(0..4K), access: [local_write]}

steps:
  - client.$op.verb: {local: former(3K..3K+8), remote: pool(3K..3K+8)}
  - client.destroy:  former
  - client.$op.verb: {local: $op.list, remote: pool, signaled: false, fence: true}
    expect: LOC_PROT_ERR
  - check:           {arena(4K-8..8K): untouched}
