title: Each bit of a local key's low byte counts, and so do its high bits
refs:
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - rdma-unit-test unit/rc_test.cc, ReadInvalidLkey: On RoCE hardware, a bad local key gives LOC_PROT_ERR.
only: ib
matrix:
  bit: [0x1, 0x2, 0x4, 0x8, 0x20, 0x80, 0x10000, 0x1000000, 0x10000000, 0x40000000]

server:
  pool: {mr: 64, access: [remote_read]}
client:
  buf:  {mr: 128, access: [local_write]}

steps:
  - client.read: {local: buf(0..64), remote: pool}
  - client.read: {local: buf(64..128), lkey: buf.lkey^$bit, remote: pool}
    expect: LOC_PROT_ERR
  - check: no_effect
