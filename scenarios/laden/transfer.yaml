title: A send or a write of any size arrives whole, with every other feature
refs:
  - ibv_wr_post(3) WORK REQUESTS: The buffers of a list are taken end to end.
  - iWARP verbs 8.1.2.1: A message lands in its receive's list, which may be longer, and the completion gives its
      length.
  - ibv_wr_post(3) WORK REQUESTS: All 32 bits of a send's or a write's immediate data reach the receiver's completion.
  - ibv_post_send(3) DESCRIPTION and NOTES: The key of inline data is not checked, and its buffer is free when the call
      returns.
only: ib
matrix:
  service: {rc: {type: RC, srq: shared, fence: true}, uc: {type: UC}}
  op:
    send:   {verb: send,  bound: false}
    write:  {verb: write, bound: false, remote: pool(4000..8K)}
    window: {verb: write, bound: true,  remote: win(3900..6K), object: {mw: 2}, bind: mw_bind}
  data:
    registered:     {sizes: [24, 256, 257, 1022]}
    inline:         {sizes: [24, 32], inline: true}
    inline_packets: {sizes: [256, 257, 400], inline: true}
qp: {type: $service.type, path_mtu: 256}

server:
  shared: {srq: 4, max_sge: 2}
  qp:     {srq: $service.srq}
  pool:   {mr: 8K, access: [local_write, remote_write, $op.bind]}
  win:    $op.object
client:
  buf:    {mr: 4K}
  more:   {mr: 64}

steps:
  - {server.bind: {mw: win, over: pool(100..8K), access: [remote_write, zero_based]}, only: $op.bound}
  - loop:
      each: {size: $data.sizes}
      steps:
        - server.post_recv: {srq: $service.srq, local: [pool(2K..2K+13), pool(0..2K)], as: message}
        - client.$op.verb:  {local: [more(1..8), buf($size..$size+$size-7)], remote: $op.remote, imm: 0x80c0ffee,
                             inline: $data.inline, solicited: true, fence: $service.fence, signaled: false}
        - server.poll:      message
          wc: {byte_len: $size, imm_data: 0x80c0ffee}
        - check: effect
