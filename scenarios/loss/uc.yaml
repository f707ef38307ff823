title: UC drops the whole of a message that has lost a packet, and delivers the next
level: should
refs:
  - IPoIB architecture 1.2: UC has no acknowledgement, and a packet that is lost or damaged is not sent again.
  - Linux hw/hfi1/uc.c, hfi1_uc_rcv: After a gap, the first packet of a new message starts over with the same receive.
      No specification at hand says so.
matrix:
  lost: {first: 0, middle: 1, last_but_one: 2, last: 3}
  op: {send: {verb: send}, write: {verb: write, remote: pool(0..4K)}}
qp: {type: UC, path_mtu: 1K}

server:
  pool:  {mr: 4K, access: [local_write, remote_write]}
  inbox: {mr: 8K, access: [local_write]}
client:
  buf:   {mr: 8K}

steps:
  - server.post_recv: {local: inbox, as: message}
  - link.drop:        {from: client, after: $lost}
  - client.$op.verb:  {local: buf(0..4K), remote: $op.remote, imm: 1}
  - client.send:      {local: buf(4K..6K+5), imm: 2}
  - server.poll:      message
    wc: {opcode: RECV, byte_len: 2K+5, imm_data: 2}
  - check:            {inbox(0..2K+5): buf(4K..6K+5)}
  - link.count:       {from: server, packets: 0}
