title: A late duplicate does not acknowledge a request that is still missing
level: should
refs:
  - IBTA C9-105: A duplicate of a send is acknowledged again, and dropped.
  - IBTA o9-30: An RC responder acknowledges each request. The clause does not say when the request completes.
qp: {timeout: 0}

server:
  pool: {mr: 32, access: [local_write, remote_write]}
client:
  buf:  {mr: 32}

steps:
  - link.hold: {from: client, count: 1}
  - client.post:
      - write: {local: buf(0..8), remote: pool(0..8), as: late}
      - write: {local: buf(8..16), remote: pool(8..16), as: second}
  - client.poll: [late, second]

  - link.drop: client
  - link.drop: server
  - client.post:
      - write: {local: buf(16..24), remote: pool(16..24), as: lost}
      - write: {local: buf(24..32), remote: pool(24..32), signaled: false}
  - link.wait: {from: server, kind: sequence_nak, packets: 2}
  - link.restore:
  - client.poll: lost
    either:
      silence:
      SUCCESS:
        - check: {pool(16..24): buf(16..24)}
