title: The key of an entry that has no bytes is not looked at
level: should
refs:
  - iWARP verbs 7.6.3: An access of no bytes is not checked against its region.
  - iWARP verbs 8.1.3.2: A message's length is the sum of its entries, and an entry may be empty.

server:
  inbox: {mr: 64, access: [local_write]}
client:
  buf:   {mr: 16}

steps:
  - server.post_recv: {local: [inbox(0..8), {range: inbox(16..16), lkey: inbox.lkey^1}, inbox(32..40)], as: message}
  - client.send:      {local: buf}
  - server.poll:      message
  - check:            {buf: [inbox(0..8), inbox(32..40)]}
