title: SQ_DRAINED comes once, and only when the whole of a long message has been sent
level: should
refs:
  - ibv_get_async_event(3) DESCRIPTION: SQ_DRAINED says that the send queue has finished the messages in progress.
  - Linux core/verbs.c, qp_state_table: It lists the transitions that IB's specification allows.
only: ib
qp: {path_mtu: 256, timeout: 0}

server:
  pool: {mr: 40K, access: [local_write, remote_write]}
client:
  buf:  {mr: 40K}

variants:
  idle:
    - client.modify_qp:   {state: SQD, en_sqd_async_notify: true}
    - client.async_event: SQ_DRAINED
    - client.post_write:  {local: buf(0..8), remote: pool(0..8)}
    - client.async_event: SQ_DRAINED
      expect: silence
  mid_message:
    # That is more packets than rxe sends before it needs an acknowledgement.
    - link.hold:          server
    - client.post_write:  {local: buf, remote: pool, as: long}
    - link.wait:          {from: client, packets: 1}
    - client.modify_qp:   {state: SQD, en_sqd_async_notify: true}
    - client.async_event: SQ_DRAINED
      expect: silence
    - client.modify_qp:   {state: ERR}
    - client.poll:        long
      expect: WR_FLUSH_ERR
    - client.modify_qp:   {state: RESET}
