title: A fenced request that has every other feature stays off the link until those before it are answered
refs:
  - ibv_wr_post(3) WORK REQUESTS: A request with IBV_SEND_FENCE does not start until the work before it has completed.
matrix:
  earlier: {read: {verb: read, size: 2500}, compare_swap: {verb: compare_swap, size: 8}}
  fenced:
    send_inv:     {verb: send,  size: 2500, bound: true, takes: true, invalidate: win, wake: true, object: {mw: 2}}
    send_imm:     {verb: send,  size: 2500, bound: false, takes: true, imm: 1, wake: true}
    write_imm:    {verb: write, size: 24,   bound: false, takes: true, imm: 1, wake: true, inline: true,
                   remote: pool(4K..8K)}
    fetch_add:    {verb: fetch_add,    size: 8, bound: false, takes: false, remote: pool(4K..4K+8)}
    compare_swap: {verb: compare_swap, size: 8, bound: false, takes: false, remote: pool(4K..4K+8)}
qp: {timeout: 0, path_mtu: 1K}

server:
  shared: {srq: 4}
  qp:     {srq: shared}
  pool:   {mr: 8K, access: [local_write, remote_read, remote_write, remote_atomic]}
  inbox:  {mr: 4K, access: [local_write, mw_bind]}
  win:    $fenced.object
client:
  buf:    {mr: 8K, access: [local_write]}

steps:
  - {server.bind: {mw: win, over: inbox, access: [remote_read]}, only: $fenced.bound}
  - {server.post_recv: {srq: shared, local: inbox, as: message}, only: $fenced.takes}
  - link.hold: server
  - client.post:
      - $earlier.verb: {local: buf(0..$earlier.size), remote: pool(0..$earlier.size), signaled: false}
      - $fenced.verb:  {local: buf(4K..4K+$fenced.size), remote: $fenced.remote, imm: $fenced.imm,
                        invalidate: $fenced.invalidate, inline: $fenced.inline, solicited: $fenced.wake, fence: true,
                        signaled: false}
  - link.count:   {from: client, packets: 1}
  - link.restore:
  - client.write: {remote: pool(0..0)}
  - {server.poll: message, only: $fenced.takes}
