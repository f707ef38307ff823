title: A datagram with a wrong Q_Key is dropped, with every other feature
refs:
  - IPoIB architecture 1.2: Q_Keys enforce access to IB's datagram services, and a sender must use its receiver's.
  - rdma-unit-test unit/ud_test.cc, SendInvalidQKey: The datagram takes no receive. Its sender gets SUCCESS, or on some
      devices GENERAL_ERR.
matrix:
  data: {inline: true, registered: false}
qp: {type: UD, qkey: 0x12345678}

server:
  shared: {srq: 4, max_sge: 2}
  qp:     {srq: shared}
  inbox:  {mr: 256, access: [local_write]}
client:
  second: {qp: UD}
  buf:    {mr: 256}

steps:
  - server.post_recv: {srq: shared, local: [inbox(0..40), inbox(64..256)], as: message}
  - client.send:      {local: [buf(0..7), buf(64..81)], qkey: 0x12345679, imm: 7, solicited: true, inline: $data}
    expect: [SUCCESS, GENERAL_ERR]
  - client.send:      {qp: second, to: server.qp, imm: 2}
  - server.poll:      message
    wc: {imm_data: 2}
  - check:            {inbox(40..256): untouched}
