title: SQ_DRAINED waits for the last of the requests in progress
level: should
refs:
  - ibv_get_async_event(3) DESCRIPTION: SQ_DRAINED says that the send queue has finished the messages in progress.
qp: {timeout: 0}

server:
  pool: {mr: 16, access: [local_write, remote_write]}
client:
  buf:  {mr: 16}

steps:
  - link.hold: server
  - link.hold: {from: client, after: 1}
  - client.post:
      - write: {local: buf(0..8), remote: pool(0..8), as: first}
      - write: {local: buf(8..16), remote: pool(8..16), as: second}
  - link.wait:          {from: client, packets: 2}
  - client.modify_qp:   {state: SQD, en_sqd_async_notify: true}
  - link.restore:       server
  - client.async_event: SQ_DRAINED
    expect: silence
  - link.restore:
  - client.poll:        [first, second]
  - client.async_event: SQ_DRAINED
