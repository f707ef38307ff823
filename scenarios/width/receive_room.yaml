title: A receive whose length has only high bits takes a short message
refs:
  - iWARP verbs 8.1.2.1: A message lands in its receive's list, which may be longer, and the completion gives its
      length.
matrix:
  service: {rc: {type: RC, header: 0}, uc: {type: UC, header: 0}, ud: {type: UD, header: 40}}
  queue:   {rq: {}, srq: {name: shared, object: {srq: 4, max_sge: 2}}}
exclude:
  - {service: uc, queue: srq}
qp: {type: $service.type}

server:
  shared: $queue.object
  qp:     {srq: $queue.name}
  inbox:  {mr: 128K, access: [local_write]}
client:
  buf:    {mr: 200}

steps:
  - loop:
      each: {room: {one: inbox(0..64K), odd: inbox(0..64K+8), sum: [inbox(0..32K), inbox(64K..96K)]}}
      steps:
        - server.post_recv: {srq: $queue.name, local: $room, as: message}
        - client.send:      {local: buf}
        - server.poll:      message
          wc: {byte_len: 200+$service.header}
        - check: effect
