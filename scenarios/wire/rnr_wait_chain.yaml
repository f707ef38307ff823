# The rule rnr_wait judges the packets.
title: A requester waits for the RNR timer even if the request behind draws a NAK of its own
level: should
refs:
  - IBTA C9-130: After an RNR NAK, the requester waits at least the time that it names before it tries again.

server:
  qp:   {min_rnr_timer: 28}
  pool: {mr: 1K, access: [local_write, remote_write]}
client:
  qp:   {rnr_retry: 7, timeout: 0}
  buf:  {mr: 1K}

steps:
  # Both have left before any answer comes.
  - link.hold: client
  - client.post:
      - send:  {as: early}
      - write: {local: buf, remote: pool, as: behind}
  - link.wait:        {from: client, packets: 2}
  - link.restore:
  - link.wait:        {from: server, kind: rnr_nak, packets: 1}
  - server.post_recv: {as: message}
  - client.poll:      [early, behind]
  - server.poll:      message
  - link.sent:        {from: server, kind: rnr_nak}
