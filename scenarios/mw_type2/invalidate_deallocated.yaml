title: The key of a window that has been deallocated cannot be invalidated
refs:
  - iWARP verbs 7.8: An invalidation of a key that has been deallocated is an error, whichever end asks for it.
  - IBTA 9.9.6.3: A responder that cannot invalidate sends no NAK, and the requester gets no completion from it.
  - rdma-unit-test unit/rc_test.cc, SendWithInvalidateBadRkey: The receive fails, and so does the send if a NAK comes.

server:
  pool: {mr: 64, access: [local_write, mw_bind]}
  win:  {mw: 2}
client:
  buf:  {mr: 64}

steps:
  - server.bind:    {mw: win, over: pool, access: [remote_write], as: key}
  - client.write:   {local: buf(0..8), remote: win(0..8)}
  - server.destroy: win

variants:
  local:
    - server.local_inv: key
      expect: any_error
  remote:
    - server.post_recv: {as: message}
    - client.send:      {invalidate: key}
      expect: {ib: any_error, iwarp: [any_error, SUCCESS, WR_FLUSH_ERR]}
    - server.poll:      message
      expect: {ib: any_error, iwarp: [any_error, WR_FLUSH_ERR]}
