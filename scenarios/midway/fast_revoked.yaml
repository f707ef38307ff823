title: A write does not go on through a fast registration that has been invalidated
refs:
  - iWARP verbs 7.8: No memory can be reached through a key that is invalid.
  - IBTA 9.3.3.2: A responder checks each request's R_Key, rights and bounds, and on RC NAKs one that fails.
matrix:
  then: {free: ~, registered_anew: {server.fast_reg: {mr: frmr, over: pages, access: [local_write, remote_write]}}}
qp: {path_mtu: 1K, timeout: 0}

server:
  pages: {memory: 8K}
  frmr:  {fast_mr: 2}
client:
  buf:   {mr: 4K}

steps:
  - server.fast_reg:   {mr: frmr, over: pages, access: [local_write, remote_write], as: key}
  - client.write:      {local: buf(0..8), remote: frmr(4K..4K+8)}
  - link.hold:         {from: client, after: 2}
  - client.post_write: {local: buf, remote: frmr(0..4K), rkey: key, as: stored}
  - link.wait:         {from: client, packets: 4}
  - server.local_inv:  key
  - $then
  - link.restore:
  - client.poll:       stored
    expect: refused
  - check:             {pages(2K..4K): untouched}
