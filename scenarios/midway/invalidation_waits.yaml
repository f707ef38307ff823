title: A fenced invalidation that is behind a message that waits for a receive waits too, and runs once
level: should
refs:
  - IBTA 10.6.5.1: A local invalidation with its fence waits for all earlier requests of the send queue.
  - rdma_connect(3) CONNECTION PROPERTIES: A send that arrives before a receive is posted meets RNR, and is retried at
      most rnr_retry_count times.
only: ib
qp: {rnr_retry: 7, min_rnr_timer: 24, timeout: 0}

server:
  pool: {mr: 16}
client:
  buf:  {mr: 16, access: [local_write, mw_bind]}
  win:  {mw: 2}

steps:
  - client.bind:           {mw: win, over: buf, access: [remote_write], as: key}
  - client.post_send:      {as: first}
  - client.poll:           first
    expect: silence
  - client.post_local_inv: {key: key, fence: true, as: second}
  - server.write:          {local: pool(0..8), remote: win(0..8)}
  - server.post_recv:      {as: message}
  - client.poll:           [first, second]
  - server.poll:           message
  - server.write:          {local: pool(8..16), remote: win(8..16)}
    expect: refused
  - check: no_effect
