title: A datagram is measured against its own receive, not against the longer list before it
refs:
  - IBTA C9-205: A responder checks that the receive has room, and drops in silence a packet that does not fit.
  - rdma-core providers/hns/hns_roce_u_hw_v2.c: hns completes the receive with GENERAL_ERR instead.
  - Linux hw/mlx5/cq.c, mlx5_handle_error_cqe: A device that fails a receive for its length gives LOC_LEN_ERR.
qp: {type: UD}

server:
  inbox: {mr: 512, access: [local_write]}
client:
  buf:   {mr: 64}

steps:
  - server.post_recv: {local: [inbox(256..296), inbox(300..512)], as: control}
  - client.send:      {local: buf}
  - server.poll:      control
  - server.post_recv: {local: inbox(0..103), as: message}
  - client.send:      {local: buf, imm: 1}
  - client.send:      {local: buf(0..63), imm: 2}
  - server.poll:      message
    expect: [SUCCESS, LOC_LEN_ERR, GENERAL_ERR]
    wc: {imm_data: 2}
  - check:            {inbox(103..256): untouched}
