title: A QP whose read failed part of the way through works again after a reset
level: should
refs:
  - rdma-unit-test unit/qp_test.cc, ReuseQp: A QP that has been reset can be connected and used again. irdma is excused.
only: ib
hazard: {driver: rxe, why: it warns of an error that has no status}
matrix:
  op: [write, read, fetch_add]
qp: {path_mtu: 1K}

server:
  pool:  {mr: 4K, access: [local_write, remote_read, remote_write, remote_atomic]}
client:
  arena: {memory: 4K}
  buf:   {mr: arena(0..2K), access: [local_write]}

steps:
  - client.read:      {local: buf(0..8), remote: pool(0..8)}
  - client.read:      {local: arena(1K..2K+1), lkey: buf, remote: pool(0..1K+1)}
    expect: LOC_PROT_ERR
  - check:            {arena(2K..4K): untouched}
  - client.query_qp:
    attr: {state: ERR}
  - server.modify_qp: {state: RESET}
  - client.modify_qp: {state: RESET}
  - server.connect:   {sq_psn: 77, rq_psn: 88}
  - client.connect:   {sq_psn: 88, rq_psn: 77}
  - client.$op:       {local: buf(8..16), remote: pool(3K..3K+8)}
  - check: effect
