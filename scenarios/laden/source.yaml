title: Bytes are sent only from where their key allows, by a request that has every other feature
refs:
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - iWARP verbs 8.1.3.1: A request that fails completes with its error, and every later one as flushed, signalled or
      not.
  - rdma-unit-test unit/rc_test.cc, SendInvalidLkey: On RoCE hardware, a bad local key gives LOC_PROT_ERR.
only: ib
matrix:
  fault:
    key_byte:     {entry: {range: buf(3K..3K+8), lkey: buf.lkey^0x40}}
    other_pd:     {entry: foreign(3K..3K+8)}
    deregistered: {entry: {range: buf(3K..3K+8), lkey: former.lkey}}
    past_end:     {entry: {range: arena(4K-7..4K+1), lkey: buf}}
  op:
    rc_send:  {type: RC, verb: send,  lead: 2100, fence: true}
    rc_write: {type: RC, verb: write, lead: 2100, fence: true, remote: pool}
    uc_send:  {type: UC, verb: send,  lead: 2100}
    uc_write: {type: UC, verb: write, lead: 2100, remote: pool}
    ud_send:  {type: UD, verb: send,  lead: 100}
qp: {type: $op.type, path_mtu: 1K}

server:
  pool:    {mr: 4K, access: [local_write, remote_write]}
  inbox:   {mr: 128, access: [local_write]}
client:
  far:     {pd: new}
  arena:   {memory: 8K}
  buf:     {mr: arena(0..4K)}
  foreign: {mr: arena(0..4K), pd: far}
  former:  {mr: arena(0..4K)}

steps:
  - server.post_recv: {local: inbox, as: control}
  - server.post_recv: {local: pool}
  - client.send:      {local: former(3K..3K+8)}
  - server.poll:      control
  - client.destroy:   former
  - client.$op.verb:  {local: [buf(0..$op.lead), $fault.entry], remote: $op.remote, imm: 7, solicited: true,
                       fence: $op.fence, signaled: false}
    expect: LOC_PROT_ERR
  - check:            {pool(2100..4K): untouched}
