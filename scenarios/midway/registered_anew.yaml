title: A read does not go on through a region that has been registered anew, with another key
refs:
  - iWARP verbs 7.8: An invalidation frees the key, and any local or remote access through it then fails.
  - iWARP verbs 7.4: All 32 bits of a key are checked, locally and remotely.
qp: {path_mtu: 1K, timeout: 16}

server:
  pages: {memory: 4K}
  frmr:  {fast_mr: 1}
client:
  buf:   {mr: 8K, access: [local_write]}

steps:
  - server.fast_reg:  {mr: frmr, over: pages, access: [remote_read], as: key}
  - client.read:      {local: buf(0..8), remote: frmr(0..8)}
  - link.cut:         server
  - link.hold:        {from: client, after: 1}
  - client.post_read: {local: buf(4K..8K), remote: frmr, rkey: key, as: fetched}
  - link.wait:        {from: server, packets: 5}
  - server.local_inv: key
  - server.fast_reg:  {mr: frmr, over: pages, access: [remote_read]}
  - link.restore:
  - client.poll:      fetched
    expect: refused
  - check:            {buf(4K..8K): untouched}
