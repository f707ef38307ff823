title: UC drops a write that its key does not allow, with every other feature
refs:
  - IBTA 9.3.3.2: A responder checks a request's R_Key, rights and bounds, and discards one that fails. Only a reliable
      service sends a NAK.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
  - iWARP verbs 7.6.3: Every access is checked against the region's rights, its PD and, to the byte, its bounds.
  - iWARP verbs 7.10.6.2: An access through a window needs a valid binding, the QP that bound it, and the window's own
      rights and bounds.
matrix:
  key:
    region:     {name: pool, closed: readonly, bound: false}
    type1:      {name: win,  closed: reading,  bound: true, object: {mw: 1}, bind: mw_bind}
    zero_based: {name: win,  closed: reading,  bound: true, object: {mw: 2}, bind: mw_bind, flag: zero_based}
qp: {type: UC, path_mtu: 256}

server:
  arena:    {memory: 8K}
  pool:     {mr: arena(0..4K), access: [local_write, remote_write, $key.bind]}
  readonly: {mr: pool, access: [local_write, remote_read]}
  win:      $key.object
  reading:  $key.object
client:
  buf:      {mr: 4K}
  more:     {mr: 64}

steps:
  - {server.bind: {mw: win, over: pool, access: [remote_write, $key.flag]}, only: $key.bound}
  - {server.bind: {mw: reading, over: pool, access: [remote_read, $key.flag]}, only: $key.bound}
  - server.post_recv: {as: control}
  - server.post_recv: {as: behind}
  - client.write:     {local: buf(3K..3K+8), remote: "${key.name}(3K..3K+8)", imm: 1}
  - server.poll:      control
  - loop:
      each:
        data: {inline: {size: 24, inline: true}, long: {size: 700}}
        rule:
          key_byte: {in: $key.name, rkey: "${key.name}.rkey^0x40"}
          no_right: {in: $key.closed}
      steps:
        - client.post_write: {local: [more(0..7), buf(7..$data.size)], remote: "${rule.in}(0..$data.size)",
                              rkey: $rule.rkey, inline: $data.inline, imm: 2, solicited: true, signaled: false}

  # A message behind the writes shows that they have been dealt with, and that none took the receive.
  - client.send: {imm: 4}
  - server.poll: behind
    wc: {imm_data: 4}
  - check:       {arena(0..3K): untouched}
