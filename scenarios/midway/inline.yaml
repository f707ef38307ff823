title: Inline data of several packets is taken up again at the packet that was lost
level: should
refs:
  - rdma_connect(3) CONNECTION PROPERTIES: A send, RDMA or atomic operation that times out is retried, at most
      retry_count times.
  - ibv_post_send(3) DESCRIPTION and NOTES: The key of inline data is not checked, and its buffer is free when the call
      returns.
matrix:
  op: {send: {verb: send}, write: {verb: write, remote: pool}}
qp: {path_mtu: 256, timeout: 16}

server:
  pool: {mr: 400, access: [local_write, remote_write]}
client:
  raw:  {memory: 400}

steps:
  # A device that took the data for a list would find an empty entry here.
  - client.fill:      {local: raw(0..16), value: 0}
  - server.post_recv: {local: pool, as: message}
  - link.drop:        {from: client, after: 1}
  # The write behind it draws the NAK that names its second packet.
  - client.post:
      - $op.verb: {local: raw, remote: $op.remote, imm: 1, inline: true, as: sent}
      - write:    {remote: pool(0..0), as: behind}
  - client.poll: [sent, behind]
  - server.poll: message
  - check:       {pool: raw}
