title: A QP that enters SQD in the middle of a message finishes it, or can be failed meanwhile
level: should
refs:
  - ibv_get_async_event(3) DESCRIPTION: SQ_DRAINED says that the send queue has finished the messages in progress.
  - Linux core/verbs.c, qp_state_table: It lists the transitions that IB's specification allows.
qp: {path_mtu: 256, timeout: 0}

server:
  pool: {mr: 40K, access: [local_write, remote_write]}
client:
  buf:  {mr: 40K}

steps:
  # That is more packets than rxe sends before it needs an acknowledgement.
  - link.hold:         server
  - client.post_write: {local: buf, remote: pool, as: long}
  - link.wait:         {from: client, packets: 1}
  - client.modify_qp:  {state: SQD}

variants:
  finished:
    - link.restore:
    - client.poll: long
    - check:       {pool: buf}
  failed:
    - client.modify_qp: {state: ERR}
    - client.poll:      long
      expect: WR_FLUSH_ERR
