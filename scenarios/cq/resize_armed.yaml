title: A CQ that is resized stays armed
level: should
refs:
  - ibv_req_notify_cq(3) DESCRIPTION: A CQ that is armed gives an event when an entry is added, and only one for each
      arming.
  - Linux sw/rxe/rxe_cq.c, rxe_cq_resize_queue: A resize changes only the CQ's queue.
matrix:
  size: [8, 100]

server:
  cq: {cq: 32, channel: true}

steps:
  - server.post_recv: {as: message}
  - server.req_notify:
  - server.resize_cq: $size
  - client.send:
  - server.cq_event:
  - server.poll:      message
