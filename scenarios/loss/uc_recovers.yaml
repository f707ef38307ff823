title: UC delivers messages again after one has lost its last packet
level: should
refs:
  - IPoIB architecture 1.2: UC has no acknowledgement, and a packet that is lost or damaged is not sent again.
  - Linux hw/hfi1/uc.c, hfi1_uc_rcv: After a gap, the first packet of a new message starts over with the same receive.
      No specification at hand says so.
matrix:
  broken: {send: {verb: send}, write: {verb: write, remote: pool}}
qp: {type: UC, path_mtu: 1K}

server:
  pool:  {mr: 2K, access: [local_write, remote_write]}
  inbox: {mr: 4K, access: [local_write]}
  flag:  {mr: 8, access: [local_write, remote_write]}
client:
  buf:   {mr: 2K}

steps:
  - server.post_recv:    {local: inbox, as: message}
  - link.drop:           {from: client, after: 1}
  - client.$broken.verb: {local: buf, remote: $broken.remote}
  # loss/uc holds the very next message to this. Here a device may lose a few more.
  - client.write:        {local: buf(0..8), remote: flag, repeat: 3}
  - client.send:         {local: buf(0..5), imm: 2}
  - server.poll:         message
    wc: {byte_len: 5, imm_data: 2}
