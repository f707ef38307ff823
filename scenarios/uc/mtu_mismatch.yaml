title: UC drops a message whose packets do not fit the receiver's path MTU
level: should
refs:
  - IBTA C9-92: A responder checks each packet's length against the path MTU. The text of the clause was not seen.
  - Linux sw/rxe/rxe_resp.c, rxe_resp_check_length: On UC, a packet of the wrong length is dropped.
qp: {type: UC}

server:
  qp:    {path_mtu: 256}
  inbox: {mr: 1K, access: [local_write]}
client:
  qp:    {path_mtu: 512}
  buf:   {mr: 1K}

steps:
  - server.post_recv: {local: inbox, as: message}
  - client.send:      {local: buf(0..257), imm: 1}
  - client.send:      {local: buf(0..256), imm: 2}
  - server.poll:      message
    expect: [SUCCESS, LOC_LEN_ERR]
    wc: {imm_data: 2}
