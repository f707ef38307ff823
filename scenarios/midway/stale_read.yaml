title: An old copy of a read that arrives in the middle of a write does not disturb it
level: should
refs:
  - Linux sw/rxe/rxe_resp.c, read_reply: A read that is answered again leaves the responder's sequence where it was.
qp: {path_mtu: 1K, timeout: 0}

server:
  pool: {mr: 4K, access: [local_write, remote_read, remote_write]}
client:
  buf:  {mr: 4K, access: [local_write]}

steps:
  # The write behind the read draws the NAK that has both sent again.
  - link.hold: {from: client, kind: read_request, count: 1}
  - client.post:
      - read:  {local: buf(0..8), remote: pool(0..8), as: fetched}
      - write: {local: buf(8..16), remote: pool(8..16), as: stored}
  - client.poll:       [fetched, stored]
  - link.hold:         {from: client, kind: write_last, count: 1}
  - client.post_write: {local: buf(1K..3K), remote: pool(1K..3K), as: long}
  - link.wait:         {from: client, kind: write_last, packets: 1}
  - link.restore:
  - client.poll:       long
  - link.count:        {from: server, kind: sequence_nak, packets: 1}
  - check:             {pool(1K..3K): buf(1K..3K)}
