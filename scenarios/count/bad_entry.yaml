title: The Nth entry of a list is checked as the first is
refs:
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - rdma-unit-test unit/rc_test.cc, ReadInvalidLkey: On RoCE hardware, a bad local key gives LOC_PROT_ERR.
  - iWARP verbs 7.4.1: The entries of a receive, a QP's or an SRQ's, need local write, or it completes in error.
  - rdma-unit-test unit/rc_test.cc, BadRecvLkey: On RoCE hardware, the receive gives LOC_PROT_ERR and the send
      REM_OP_ERR.
  - rdma-unit-test unit/pd_test.cc, SendMrOtherPdRemote: For another PD's region, some devices give LOC_QP_OP_ERR.
only: ib
matrix:
  fault:
    read_only: {entry: readonly(1K..1K+64)}
    key_byte:  {entry: {range: buf(1K..1K+64), lkey: buf.lkey^1}}
    other_pd:  {entry: foreign(1K..1K+64), or: LOC_QP_OP_ERR}
    past_end:  {entry: {range: arena(2K..2K+64), lkey: buf}}
  nth:
    2:  {size: 80,  list: [buf(0..8), $fault.entry, buf(8..16)]}
    4:  {size: 96,  list: [buf(0..8), buf(8..16), buf(16..24), $fault.entry, buf(24..32)]}
    5:  {size: 104, list: [buf(0..8), buf(8..16), buf(16..24), buf(24..32), $fault.entry, buf(32..40)]}
    9:  {size: 72,  list: [buf(0..1), buf(1..2), buf(2..3), buf(3..4), buf(4..5), buf(5..6), buf(6..7), buf(7..8),
                           $fault.entry]}
    17: {size: 80,  list: [buf(0..1), buf(1..2), buf(2..3), buf(3..4), buf(4..5), buf(5..6), buf(6..7), buf(7..8),
                           buf(8..9), buf(9..10), buf(10..11), buf(11..12), buf(12..13), buf(13..14), buf(14..15),
                           buf(15..16), $fault.entry]}

server:
  far:      {pd: new}
  arena:    {memory: 4K}
  buf:      {mr: arena(0..2K), access: [local_write]}
  readonly: {mr: arena(0..2K)}
  foreign:  {mr: arena(0..2K), access: [local_write], pd: far}
client:
  pool:     {mr: 256, access: [remote_read]}

steps:
  - server.read: {local: buf(512..520), remote: pool(0..8)}

variants:
  read:
    - server.read: {local: $nth.list, remote: pool(0..$nth.size)}
      expect: LOC_PROT_ERR
    - check: {arena(1K..4K): untouched}
  recv:
    - server.post_recv: {local: $nth.list, as: message}
    - client.send:      {local: pool(0..$nth.size)}
      expect: REM_OP_ERR
    - server.poll:      message
      expect: [LOC_PROT_ERR, $fault.or]
    - check: {arena(1K..4K): untouched}
