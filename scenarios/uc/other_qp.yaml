title: UC drops a write through a window of another QP or of another PD
refs:
  - IBTA 9.3.3.2: A responder checks a request's R_Key, rights and bounds, and discards one that fails. Only a reliable
      service sends a NAK.
  - iWARP verbs 7.10.6.2: An access through a window needs a valid binding, the QP that bound it, and the window's own
      rights and bounds.
matrix:
  window: {other_qp: {type: 2}, zero_based: {type: 2, flag: zero_based}, other_pd: {type: 1, pd: far}}
qp: {type: UC, path_mtu: 1K}

server:
  far:     {pd: new}
  sibling: {qp: UC, pd: $window.pd}
  pool:    {mr: 4K, access: [local_write, mw_bind], pd: $window.pd}
  win:     {mw: $window.type, pd: $window.pd}
client:
  partner: {qp: UC, to: sibling}
  buf:     {mr: 4K}

steps:
  - server.bind:      {qp: sibling, mw: win, over: pool, access: [remote_write, $window.flag]}
  - server.post_recv: {qp: sibling, as: control}
  - client.write:     {qp: partner, local: buf(3K..4K), remote: win(3K..4K), imm: 1}
  - server.poll:      control
  - server.post_recv: {as: behind}
  - loop:
      each: {size: [8, 2500], imm: [~, 2]}
      steps:
        - client.write: {local: buf(0..$size), remote: win(0..$size), imm: $imm}

  # A message behind the writes shows that they have been dealt with, and that none took the receive.
  - client.send: {imm: 4}
  - server.poll: behind
    wc: {imm_data: 4}
  - check:       {pool(0..3K): untouched}
