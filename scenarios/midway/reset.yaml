title: A requester that is reset before it has sent a whole message starts the next one afresh
level: should
refs:
  - rdma-unit-test unit/qp_test.cc, ReuseQp: A QP that has been reset can be connected and used again. irdma is excused.
matrix:
  op: {write: {verb: write, remote: pool}, send: {verb: send}}
qp: {path_mtu: 256, timeout: 0}

server:
  pool: {mr: 40K, access: [local_write, remote_write]}
client:
  buf:  {mr: 40K}

steps:
  # That is more packets than rxe sends before it needs an acknowledgement.
  - link.cut:             client
  - client.post_$op.verb: {local: buf, remote: $op.remote, as: broken}
  - link.wait:            {from: client, packets: 1}
  - client.modify_qp:     {state: ERR}
  - client.poll:          broken
    expect: WR_FLUSH_ERR
  - client.modify_qp:     {state: RESET}
  - server.modify_qp:     {state: RESET}
  - link.restore:
  - server.connect:       {rq_psn: 0x400000}
  - client.connect:       {sq_psn: 0x400000}
  - server.post_recv:     {local: pool(1K..2K), as: message}
  - client.$op.verb:      {local: buf(0..600), remote: $op.remote, imm: 1}
  - server.poll:          message
  - check: effect
