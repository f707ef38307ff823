title: A UC QP with an SRQ works again after a message has lost its last packet
level: should
refs:
  - IPoIB architecture 1.2: UC has no acknowledgement, and a packet that is lost or damaged is not sent again.
  - Linux sw/rxe/rxe_resp.c, do_class_d1e_error: The SRQ's receive that such a message has taken completes in error.
  - Linux hw/hfi1/uc.c, hfi1_uc_rcv: After a gap, the first packet of a new message starts over with the same receive.
qp: {path_mtu: 1K}

server:
  shared: {srq: 4}
  inbox:  {mr: 2K, access: [local_write]}
  flag:   {mr: 8, access: [local_write, remote_write]}
client:
  sender: {qp: UC}
  buf:    {mr: 2K}

steps:
  - server.create: {member: {qp: UC, srq: shared}}
    either:
      any_errno:
      SUCCESS:
        - server.connect:   {qp: member, to: sender}
        - client.connect:   {qp: sender, to: member}
        - server.post_recv: {srq: shared, local: inbox, as: first}
        - link.drop:        {from: client, after: 1}
        - client.send:      {qp: sender, local: buf}
        - client.write:     {qp: sender, local: buf(0..8), remote: flag, repeat: 3}
        - server.poll:      first
          expect: [any_error, silence]
        - check:            {flag: buf(0..8)}
