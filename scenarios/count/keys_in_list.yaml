title: Each entry of a long list has a key of its own, and any number of entries may be empty
refs:
  - ibv_wr_post(3) WORK REQUESTS: The buffers of a list are taken end to end.
  - iWARP verbs 8.1.3.2: A message's length is the sum of its entries, and an entry may be empty.
  - iWARP verbs 8.1.2.1: A message lands in its receive's list, which may be longer, and the completion gives its
      length.
hazard: $list.hazard
matrix:
  list:
    6:       {size: 300, entries: [a(0..50), b(0..50), c(0..50), a(64..114), b(64..114), c(64..114)]}
    13:      {size: 520, entries: [a(0..40), b(0..40), c(0..40), a(64..104), b(64..104), c(64..104), a(128..168),
                                   b(128..168), c(128..168), a(192..232), b(192..232), c(192..232), a(256..296)]}
    30:      {size: 300, entries: [a(0..10), b(0..10), c(0..10), a(20..30), b(20..30), c(20..30), a(40..50), b(40..50),
                                   c(40..50), a(60..70), b(60..70), c(60..70), a(80..90), b(80..90), c(80..90),
                                   a(100..110), b(100..110), c(100..110), a(120..130), b(120..130), c(120..130),
                                   a(140..150), b(140..150), c(140..150), a(160..170), b(160..170), c(160..170),
                                   a(180..190), b(180..190), c(180..190)]}
    empties: {size: 300, entries: [a(0..256), b(0..0), c(0..0), a(300..300), b(0..44), c(8..8)],
              hazard: {driver: siw, why: an empty entry crashes the kernel}}
    leading: {size: 300, entries: [a(0..0), b(0..0), c(0..0), a(0..300)],
              hazard: {driver: siw, why: an empty entry crashes the kernel}}
qp: {path_mtu: 256}

server:
  pool: {mr: 1K, access: [local_write, remote_read, remote_write]}
client:
  a:    {mr: 512, access: [local_write]}
  b:    {mr: 512, access: [local_write]}
  c:    {mr: 512, access: [local_write]}

variants:
  write:
    - client.write: {local: $list.entries, remote: pool(0..$list.size)}
    - check: effect
  read:
    - client.read: {local: $list.entries, remote: pool(0..$list.size)}
    - check: effect
  recv:
    - client.post_recv: {local: $list.entries, as: message}
    - server.send:      {local: pool(0..$list.size)}
    - client.poll:      message
    - check: effect
