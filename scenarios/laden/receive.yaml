title: A message is stored only where its receive's keys allow, with every other feature
refs:
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - iWARP verbs 7.4.1: The entries of a receive, a QP's or an SRQ's, need local write, or it completes in error.
  - rdma-unit-test unit/rc_test.cc, BadRecvLkey: On RoCE hardware, the receive gives LOC_PROT_ERR and the send
      REM_OP_ERR.
  - rdma-unit-test unit/pd_test.cc, SendMrOtherPdRemote: For another PD's region, some devices give LOC_QP_OP_ERR.
only: ib
matrix:
  fault:
    read_only:    {entry: readonly(3K..3K+64)}
    key_byte:     {entry: {range: inbox(3K..3K+64), lkey: inbox.lkey^0x40}}
    other_pd:     {entry: foreign(3K..3K+64), or: LOC_QP_OP_ERR}
    deregistered: {entry: {range: inbox(3K..3K+64), lkey: former.lkey}}
    past_end:     {entry: {range: arena(4K..4K+64), lkey: inbox}}
  service:
    rc:       {type: RC, lead: 2100, size: 2164, sent: REM_OP_ERR, srq: shared, fence: true}
    rc_short: {type: RC, lead: 40,   size: 104,  sent: REM_OP_ERR, srq: shared, fence: true}
    uc:       {type: UC, lead: 2100, size: 2164, sent: SUCCESS}
    ud:       {type: UD, lead: 100,  size: 124,  sent: SUCCESS,    srq: shared}
qp: {type: $service.type, path_mtu: 1K}

server:
  shared:   {srq: 4, max_sge: 2}
  qp:       {srq: $service.srq}
  far:      {pd: new}
  arena:    {memory: 8K}
  inbox:    {mr: arena(0..4K), access: [local_write]}
  readonly: {mr: arena(0..4K), access: [remote_read]}
  foreign:  {mr: arena(0..4K), access: [local_write], pd: far}
  former:   {mr: arena(0..4K), access: [local_write]}
client:
  buf:      {mr: 4K}

steps:
  - server.post_recv: {srq: $service.srq, local: former(2500..3K), as: good}
  - client.send:      {local: buf(0..64)}
  - server.poll:      good
  - server.destroy:   former
  - server.post_recv: {srq: $service.srq, local: [inbox(0..$service.lead), $fault.entry], as: bad}
  - client.send:      {local: buf(0..$service.size), imm: 7, solicited: true, fence: $service.fence}
    expect: $service.sent
  - server.poll:      bad
    expect: [LOC_PROT_ERR, $fault.or]
  - check:            {arena(3K..8K): untouched}
