title: A fenced request waits for a read or an atomic that has to be sent again, and then sends its result
level: should
refs:
  - ibv_wr_post(3) WORK REQUESTS: A request with IBV_SEND_FENCE does not start until the work before it has completed.
  - rdma_connect(3) CONNECTION PROPERTIES: A send, RDMA or atomic operation that times out is retried, at most
      retry_count times.
matrix:
  earlier: {read: {verb: read, size: 2500}, fetch_add: {verb: fetch_add, size: 8}}
  lost:    {request: client, answer: server}
qp: {path_mtu: 1K, timeout: 15}

server:
  pool: {mr: 8K, access: [local_write, remote_read, remote_write, remote_atomic]}
client:
  buf:  {mr: 4K, access: [local_write]}

steps:
  - link.drop: {from: $lost, count: 2}
  - client.post:
      - $earlier.verb: {local: buf(0..$earlier.size), remote: pool(0..$earlier.size), signaled: false}
      - write:         {local: buf(0..$earlier.size), remote: pool(4K..4K+$earlier.size), fence: true, as: fenced}
  - client.poll: fenced
  - check:
      pool(4K..4K+$earlier.size): {initial: pool(0..$earlier.size)}
