title: A CQ gives an event for its Nth completion as it did for the first
refs:
  - ibv_req_notify_cq(3) DESCRIPTION: A CQ that is armed gives an event when an entry is added, and only one for each
      arming.
only: ib
matrix:
  armed: {receiver: {peer: server}, solicited: {peer: server, only: true}, sender: {peer: client}}

server:
  cq: {cq: 4, channel: true}
client:
  cq: {cq: 4, channel: true}

steps:
  - loop:
      times: 70
      steps:
        - server.post_recv:       {as: message}
        - ${armed.peer}.req_notify: {solicited_only: $armed.only}
        - client.send:            {solicited: $armed.only}
        - server.poll:            message
        - ${armed.peer}.cq_event:
