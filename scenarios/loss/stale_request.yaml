title: A copy of a request that arrives long after its answer changes nothing
level: should
refs:
  - Linux sw/rxe/rxe_resp.c, duplicate_request: A duplicate whose saved result has made way for later ones is dropped.
matrix:
  op: [read, fetch_add]
qp: {timeout: 16, max_rd_atomic: 1, max_dest_rd_atomic: 1}

server:
  pool: {mr: 64, access: [local_write, remote_read, remote_atomic]}
client:
  buf:  {mr: 64, access: [local_write]}

steps:
  # The request is answered when it is sent again, and its first copy comes last.
  - link.hold:   {from: client, count: 1}
  - client.$op:  {local: buf(0..8), remote: pool(0..8)}
  - client.$op:  {local: buf(8..16), remote: pool(8..16)}
  - link.restore:
  - client.$op:  {local: buf(16..24), remote: pool(16..24)}
  - check:       {buf(0..24): {initial: pool(0..24)}}
