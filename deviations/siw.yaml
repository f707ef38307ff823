# Measured on Debian's kernels 6.1, 6.12, 7.2 and 7.3, with rdma-core 44, 56.1 and 65.
driver: siw
deviations:
  - &never_flushed
    name: A user's request that is posted after the connection has ended never completes
    side: server
    cases:
      - sender_exit/long_read-*
      - sender_exit/runt_read-*
      - sender_exit/cts_unanswered-*
      - sender_exit/cts_acknowledged-*-before_data
    symptoms: [{step: [server.read, server.send, server.write], observed: silence}]
    reason: >-
      The provider puts the request in the shared queue. In ERROR, siw_post_send flushes only the list that a kernel
      client passes, and the provider does not tell the kernel of a receive at all.
  - <<: *never_flushed
    cases: [sender_exit/chunked_read-*]
    symptoms: &both_polls [{step: "*.poll", observed: silence}, {step: "*.poll", observed: silence}]
  - <<: *never_flushed
    side: client
    cases: [sender_exit/receiver_gone-*]
    symptoms: *both_polls
  - <<: *never_flushed
    side: client
    cases: [qp/post_in_err-*, mr/iova-*, mr/local_source-*-write]
    symptoms: [{step: [client.send, client.write, client.read, client.poll], observed: silence}]

  - name: A responder that refuses a read does not flush its receives
    side: server
    cases: [qp/error_flushes-read]
    symptoms:
      - {step: server.poll, observed: silence}
      - {step: server.query_qp, observed: [state RTS, state RESET]}
    reason: When a read response fails, siw_qp_sq_process drops the connection, and nothing moves the QP to ERR.

  - name: A read that is flushed before it was sent completes twice
    side: client
    sometimes: true
    cases: [qp/error_flushes-read, qp/error_flushes-write]
    symptoms: [{step: completion, observed: a second completion}]
    reason: >-
      siw_activate_tx_from_sq copies a read to the ORQ while it is still queued, and siw_sq_flush completes both.

  - &no_state
    name: ibv_query_qp reports no state
    side: client
    kernel: "<6.12"
    cases: [qp/error_flushes-read, qp/error_flushes-write]
    symptoms: [{step: client.query_qp, observed: state RESET}]
    reason: siw_query_qp leaves qp_state at 0.
    fix: siw_query_qp, as in 6.12
  - <<: *no_state
    side: server
    cases: [qp/error_flushes-write]
    symptoms: [{step: server.query_qp, observed: state RESET}]

  - &local_error
    name: A request with a bad local key or range gives LOC_QP_OP_ERR
    side: client
    cases: [mr/local_source-*]
    symptoms: [{expected: LOC_PROT_ERR, observed: LOC_QP_OP_ERR}]
    reason: siw_qp_sq_process has one status for every failure.
  - <<: *local_error
    side: server
    cases: [fast_reg/*-local_use]

  - name: A receive into protected memory gives GENERAL_ERR
    side: server
    cases:
      - rc/protected_receive-*
      - rc/tiny_receive-read_only
      - rc/tiny_receive-key_byte
      - fast_reg/local_use-read_only
      - pairs/srq_pd-other
    symptoms: [{step: server.poll, observed: GENERAL_ERR}]
    reason: siw_proc_send sets no status for a failed check, and siw_rdmap_complete falls back to this one.

  - name: A message that the peer refuses while it is being sent gives LOC_QP_OP_ERR
    side: client
    sometimes: true
    cases: [mr/*, fast_reg/*, rc/*, qp/error_flushes-*, pairs/*, width/*, count/*]
    symptoms:
      - step: [client.send, client.write, client.poll]
        expected: [the connection ends, SUCCESS or WR_FLUSH_ERR]
        observed: LOC_QP_OP_ERR
    reason: >-
      If the connection ends during a segment, siw_qp_sq_proc_tx returns ECONNABORTED, and siw_qp_sq_process takes
      that for a local error. It shows on 7.3, whose kernel is preemptible; 6.12 has the same code.

  - name: A send completes before the read that was posted ahead of it
    side: client
    sometimes: true
    cases: [post/chain*]
    symptoms: [{step: completion, expected: in the order of posting, observed: after that of line *}]
    reason: >-
      siw_qp_sq_process completes a send once TCP has it, and waits for earlier reads only if it is fenced. It shows
      on 7.3, whose kernel is preemptible; 6.12 has the same code.

  - name: An empty entry in a gather list crashes the kernel
    side: client
    cases: [post/gather-with_empty-*, count/keys_in_list-empties-write, count/keys_in_list-leading-write]
    symptoms: [{step: client.*, observed: kernel oops, function: siw_tx_hdt}]
    reason: siw_check_sgl_tx looks up no memory for an empty entry, and the transmit path uses that memory anyway.

  - name: A region's iova is ignored
    side: client
    cases: [mr/iova-*]
    symptoms:
      - {step: client.*, observed: [LOC_QP_OP_ERR, WR_FLUSH_ERR]}
      - {step: check, observed: untouched}
    reason: siw_reg_user_mr does not use its rnic_va.

  - name: A fast registration ignores its offset into the scatter list
    side: server
    cases: [fast_reg/sg_offset-*]
    symptoms: [{step: check, observed: [different, untouched]}]
    reason: siw_map_mr_sg builds its page list from the start of the first entry.

  - name: Any key byte invalidates a fast registration
    side: server
    cases: [fast_reg/invalidate_wrong_key-*-key_byte-*]
    symptoms:
      - {step: [server.local_inv, server.poll], observed: SUCCESS}
      - {step: server.write, observed: LOC_QP_OP_ERR}
    reason: siw_invalidate_stag finds the region by its index, and does not compare the key.

  - name: SEND_WITH_INV frees a fast registration that has no remote right
    side: server
    cases: [fast_reg/local_only_key-*-send_with_inv]
    symptoms:
      - {step: server.poll, observed: SUCCESS}
      - {step: server.write, observed: LOC_QP_OP_ERR}
    reason: siw_invalidate_stag checks the PD, and not the rights.

  - name: SEND_WITH_INV takes its key from wr.rdma.rkey
    side: client
    cases: [fast_reg/send_with_inv-remote_read, fast_reg/send_with_inv-remote_write]
    symptoms:
      - {step: server.poll, observed: REM_INV_REQ_ERR}
      - {step: client.*, observed: SUCCESS}
      - {step: check, observed: changed}
    reason: The provider's push_send_wqe never reads invalidate_rkey.

  - name: A list that fails part-way is reported as posted
    side: client
    cases: [post/bad_wr-send]
    symptoms: [{step: client.post, observed: SUCCESS}]
    reason: The provider's siw_post_send overwrites the error with the result of its doorbell.

  - &more_room
    name: Queues report the capacities that were asked for, not the ones that they have
    side: server
    cases: [post/entries_limit, srq/exact_limits-requests, srq/exact_limits-entries]
    symptoms: [{step: server.post*, observed: SUCCESS}]
    reason: The provider checks a request against siw's fixed limits, and the queue's rounded size is not reported.
  - <<: *more_room
    side: client
    cases: [post/exact_limits-inline]
    symptoms:
      - {step: client.post_send, observed: SUCCESS}
      - {step: completion, observed: a stray SUCCESS}

  - name: Receives never count as solicited
    side: server
    cases: [cq/solicited-send, cq/solicited-long_send, cq/solicited_error]
    symptoms: [{step: server.cq_event, observed: silence}]
    reason: siw_rqe_complete passes a constant to siw_cq_notify_now, in place of the receive's flags.

  - name: A solicited send wakes its own CQ
    side: client
    cases: [cq/notify_send]
    symptoms: [{step: client.cq_event, expected: silence, observed: SUCCESS}]
    reason: siw_sqe_complete passes the send's flags to siw_cq_notify_now.

  - name: Arming for solicited events undoes an earlier request for all
    side: server
    cases: [cq/arm_widens]
    symptoms: [{step: server.cq_event, observed: silence}]
    reason: The provider's siw_notify_cq stores the new flags over the old.

  - &query_srq
    name: An SRQ cannot be queried
    side: server
    cases: [srq/at_limit, srq/bad_limit, srq/query]
    symptoms: [&refused {step: server.query_srq, observed: EOPNOTSUPP}]
    reason: The device advertises SRQs, and its provider has no query_srq.
  - <<: *query_srq
    cases: [events/srq_limit]
    symptoms: [*refused, *refused]

  - name: max_mtu is 256, below active_mtu, on a network device that has no limit
    side: server
    kernel: ">=6.12"
    sometimes: true
    cases: [device/attributes-mtu]
    symptoms: [{step: server.query_port, observed: max_mtu 1}]
    reason: siw_query_port takes the network device's max_mtu as a size. On one such as the guest's, it is 0 for no limit.

  - name: The active side's ESTABLISHED has its two read depths swapped
    side: client
    cases: [cm/depths-unequal-reply]
    symptoms:
      - {step: client.cm_event, expected: responder_resources 2, observed: responder_resources 4}
      - {step: client.cm_event, expected: initiator_depth 4, observed: initiator_depth 2}
    reason: rdma_cm reports an iWARP event's ird as initiator_depth. siw_cm_upcall allows for that only in a request.

  - name: A request with 255 bytes of private data never arrives
    side: server
    cases: [cm/long_private_data]
    symptoms: [{step: server.cm_event, observed: silence}]
    reason: siw_send_mpareqrep adds the four bytes of MPA 2's depths to a length of eight bits, which wraps.

  - name: A QP with an SRQ still has its receive capacities checked
    side: server
    cases: [srq/ignored_capacities]
    symptoms: [{step: server.create, observed: EINVAL}]
    reason: siw_create_qp checks them before it looks at the SRQ.

  - name: Posting a receive to a QP that has an SRQ crashes the process
    side: server
    cases: [srq/own_queue]
    symptoms: [{step: server.post_recv, observed: [SIGSEGV, SIGFPE], function: [siw_post_recv, ibv_post_recv]}]
    reason: The provider's siw_post_recv uses the QP's own queue, which does not exist.

  - name: ibv_query_qp leaves cur_qp_state at RESET
    side: server
    cases: [qp/query_current_state]
    symptoms: [&stale {step: server.query_qp, observed: cur_state RESET}, *stale]
    reason: siw_query_qp does not set it.

  - name: A read that is fenced is refused
    side: client
    cases: [post/fenced_read]
    symptoms: [{step: client.read, observed: EINVAL}]
    reason: siw_activate_tx_from_sq allows the fence on every request but a read.

  - name: A read of no bytes that has to wait is answered with the bytes of the request before it
    side: server
    # The answer before it must still be in progress.
    sometimes: true
    cases: [rc/empty_read_queued]
    symptoms: [{step: client.poll, observed: [LOC_LEN_ERR, GENERAL_ERR]}]
    reason: >-
      siw_activate_tx gives such an answer no entry and leaves the old one in place, and siw_qp_sq_proc_tx then sets
      num_sge to 1.
