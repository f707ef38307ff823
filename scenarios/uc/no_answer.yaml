title: An unreliable message that meets no receive draws no answer
level: should
refs:
  - IPoIB architecture 1.2: UC has no acknowledgement, and a packet that is lost or damaged is not sent again.
  - Linux sw/rxe/rxe_resp.c, class D: On UC and UD, a message that meets no receive is dropped.
matrix:
  type: [UC, UD]
qp: {type: $type}

steps:
  - client.send:
  - link.wait:  {from: client, packets: 1}
  - link.count: {from: server, packets: 0}
