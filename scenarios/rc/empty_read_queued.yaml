title: A read of no bytes that waits behind a long read is answered with none
refs:
  - RDMAP 5.2.1: The key of a read of no bytes is not checked, and the read is answered.
  - iWARP verbs 7.6.3: An access of no bytes is not checked against its region.

server:
  pool: {mr: 64K, access: [remote_read]}
client:
  buf:  {mr: 64K, access: [local_write]}

steps:
  - client.post:
      - read: {local: buf, remote: pool, as: long}
      - read: {local: buf(0..0), remote: pool(0..0), as: empty}
  - client.poll: [long, empty]
  - check:       {buf: pool}
