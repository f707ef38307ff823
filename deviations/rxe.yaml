# Measured on Debian's kernels 6.1, 6.12, 7.2 and 7.3, with rdma-core 44, 56.1 and 65. Unless `fix` names a commit, a
# bound in a range is the first version that was seen to differ, which may be later than the change.
driver: rxe
deviations:
  - name: A window gives access to its whole region
    side: server
    cases: [mw_type*/bounds-*, mw_type*/atomic_bounds-*, mw_type2/zero_based_bounds-*after]
    symptoms:
      - {step: client.*, expected: REM_ACCESS_ERR, observed: SUCCESS}
      - {step: check, expected: untouched, observed: changed}
    reason: check_rkey compares a request with the region's range, and never with the window's.

  - name: A zero-based window can be bound past the end of its region
    side: server
    cases: [mw_type2/zero_based_bind-past_region]
    symptoms: [{step: server.bind, observed: SUCCESS}]
    reason: For a zero-based window, rxe_check_bind_mw checks the length and not the address.

  - name: Invalidating a free window crashes the kernel
    side: server
    cases: [mw_type2/invalidate_twice-*]
    symptoms:
      - {step: [server.local_inv, client.post_send, server.poll], observed: kernel oops, function: rxe_invalidate_mw}
    reason: rxe_check_invalidate_mw lets a free window through, and rxe_do_invalidate_mw follows its null QP.

  - name: A window can be bound with a length that wraps round the address space
    side: server
    cases: [width/bind_length-*-wraps]
    symptoms: [{step: server.bind, observed: SUCCESS}]
    reason: rxe_check_bind_mw adds the length to the address before it compares that with the region's end.

  - &across_pds
    name: A window can be bound across PDs
    side: server
    kernel: ">=6.13, <7.3"
    cases: [mw_type1/other_pd-qp*, mw_type2/other_pd-region*, count/bad_rebind-zero_based-other_pd-*]
    symptoms: [{step: server.bind, observed: SUCCESS}]
    reason: rxe_check_bind_mw compares the QP's PD only with a type 2 window's, and never with the region's.
    fix: rxe_check_bind_mw, as in 6.12 and 7.3
  - <<: *across_pds
    cases: [mw_type1/bind_status-other_pd]
    symptoms: [{step: server.bind, observed: SUCCESS}, {step: server.query_qp, observed: state RTS}]
  - <<: *across_pds
    cases: [laden/bind-other_pd-2-*]
    symptoms: [{step: server.bind, observed: silence}]

  - &any_qp
    name: Any QP, even of another PD, can invalidate a window
    side: server
    cases: [mw_type2/invalidate_elsewhere-*local]
    symptoms:
      - {step: server.local_inv, observed: SUCCESS}
      - &revoked {step: client.write, observed: REM_ACCESS_ERR}
    reason: rxe_invalidate_mw compares neither the QPs nor the PDs.
  - <<: *any_qp
    cases: [mw_type2/invalidate_elsewhere-*remote]
    symptoms: [&sent {step: client.send, observed: SUCCESS}, &received {step: server.poll, observed: SUCCESS}, *revoked]
  - <<: *any_qp
    cases: [mw_type2/invalidate_from_sibling]
    symptoms: [{step: server.local_inv, observed: SUCCESS}, *revoked, {step: check, observed: untouched}]

  - &any_pd
    name: A QP of another PD can invalidate a fast registration
    side: server
    cases: [fast_reg/invalidate_wrong_key-*-other_pd-local]
    symptoms:
      - {step: server.local_inv, observed: SUCCESS}
      - &freed {step: server.write, observed: [LOC_QP_OP_ERR, WR_FLUSH_ERR]}
    reason: rxe_invalidate_mr does not compare the PDs.
  - <<: *any_pd
    cases: [fast_reg/invalidate_wrong_key-*-other_pd-remote]
    symptoms: [*sent, *received, *freed]

  - name: SEND_WITH_INV frees a fast registration that has no remote right
    side: server
    cases: [fast_reg/local_only_key-*-send_with_inv]
    symptoms: [*sent, *received, *freed]
    reason: rxe_invalidate_mr is not told that a request is remote, and takes the lkey of such a region.

  - name: A SEND_WITH_INV that cannot invalidate is acknowledged
    side: server
    cases:
      - fast_reg/invalidate_wrong_key-*-key_byte-remote
      - mr/not_invalidatable-remote
      - mw_type1/no_invalidate-*remote
      - mw_type2/invalidate_deallocated-remote
      - mw_type2/invalidate_wrong_key-*remote
      - width/invalidate_key-*-remote
    symptoms: [*sent]
    reason: For class J the responder fails the receive, and do_complete then goes on to the ACK as for any send.

  - &busy
    name: A type 2B window keeps its QP from being destroyed
    side: server
    kernel: ">=7.3.8"
    cases: [mw_type2/qp_destroyed]
    symptoms: [{step: server.destroy, observed: EBUSY}]
    reason: The window holds a reference to its QP, so rxe_qp_chk_destroy refuses, as is right only for type 2A.
  - {<<: *busy, kernel: ">=6.12.121, <6.13"}
  - {<<: *busy, kernel: "<6.2"}

  - &held
    name: Destroying a QP that has a type 2 window hangs
    side: server
    kernel: ">=6.13, <7.3.8"
    cases: [mw_type2/qp_destroyed]
    symptoms: [{step: server.destroy, observed: a hang, function: __rxe_cleanup}]
    reason: >-
      rxe_do_bind_mw takes a reference to the QP, and __rxe_cleanup waits 50 s for it. Then it frees the QP, which the
      window still points to.
    fix: rxe_qp_chk_destroy, as in 6.12.121 and 7.3.8, which refuses with EBUSY
  - {<<: *held, kernel: ">=6.2, <6.12.121"}

  - name: A refused write with immediate data fails its receive with the sender's status
    side: server
    cases: [rc/immediate_refused]
    symptoms: [{step: server.poll, observed: REM_ACCESS_ERR}]
    reason: For RESPST_ERR_RKEY_VIOLATION, the responder gives its own completion IB_WC_REM_ACCESS_ERR.

  - name: ibv_post_send refuses a misaligned or short atomic itself
    side: client
    cases:
      - atomic/misaligned-*-1
      - atomic/misaligned-*-2
      - atomic/misaligned-*-4
      - atomic/short_result-fetch_add
      - atomic/short_result-compare_swap
    symptoms: [{step: client.*, observed: EINVAL}]
    reason: The provider's validate_send_wr checks both, so no completion tells of it. No memory changes.

  - name: An atomic with too little room for its result gives LOC_PROT_ERR
    side: client
    cases: [atomic/short_result-*-extended]
    symptoms: [{step: client.*, observed: LOC_PROT_ERR}]
    reason: do_atomic has one status for every error of copy_data.

  - name: A retry count of 7 retries without end
    side: client
    cases: [loss/seven_retries-eight]
    symptoms: [{step: client.write, expected: RETRY_EXC_ERR, observed: SUCCESS}]
    reason: rxe_completer does not count down from 7, as it rightly does not for RNR retries.

  - name: ibv_query_qp returns no service level
    side: client
    cases: [path/priority-sl-queried]
    symptoms: [{step: client.query_qp, expected: sl 3, observed: sl 0}]
    reason: rxe_av has no place for it, so rxe_av_to_attr returns none.

  - name: A QP may be given any P_Key index
    side: server
    cases: [device/pkey-unusable]
    symptoms: [{step: server.modify_qp, observed: SUCCESS}]
    reason: rxe_qp_from_attr stores the index, and rxe_qp_chk_attr does not look at it.

  - name: A local error moves UC and UD to ERR, not to SQE
    side: client
    cases: [qp/send_queue_error-*]
    symptoms:
      - {step: client.query_qp, observed: state ERR}
      - {step: client.poll, observed: WR_FLUSH_ERR}
      - {step: client.modify_qp, observed: EINVAL}
    reason: rxe_requester calls rxe_qp_error for every type of QP, and nothing enters SQE.

  - name: An invalidating send sets IP_CSUM_OK in place of WITH_INV
    side: server
    cases:
      - mw_type2/send_with_inv-*
      - pairs/invalidate-long_send-*
      - pairs/invalidate-inline-*
      - midway/invalidate-*
      - laden/fence-*-send_inv
    symptoms: [{step: server.poll, observed: "wc_flags [IP_CSUM_OK]"}]
    reason: do_complete gives user space the kernel's IB_WC_WITH_INVALIDATE, which is 4; libibverbs' flag is 8.

  - &uc_local_inv
    name: UC has no LOCAL_INV
    side: server
    cases: [mw_type2/uc]
    symptoms:
      - {step: server.local_inv, observed: [LOC_QP_OP_ERR, WR_FLUSH_ERR]}
      - {step: server.poll, observed: WR_FLUSH_ERR}
    reason: rxe_wr_opcode_info lists IB_WR_LOCAL_INV for RC alone, though ibv_post_send(3) has it for UC too.
  - <<: *uc_local_inv
    cases: [mw_type2/uc-extended]
    symptoms: [{step: server.create, observed: EOPNOTSUPP}]
    reason: The provider's RXE_SUP_UC_QP_SEND_OPS_FLAGS lacks LOCAL_INV, so ibv_create_qp_ex refuses the QP.

  - &flushed
    name: A request that fails at its own end completes as flushed
    side: server
    kernel: ">=6.12"
    cases:
      - mw_type*/bind_status-*
      - mw_type*/unsignaled_failure*
      - mw_type1/no_invalidate-*local
      - mw_type2/invalidate_deallocated-local
      - mw_type2/invalidate_wrong_key-*local
      - mw_type2/zero_based_bind-longer_than_region
      - mr/not_invalidatable-local
      - fast_reg/*-local_use
      - fast_reg/invalidate_wrong_key-*-key_byte-local
      - fast_reg/not_free-*
      - width/invalidate_key-*-local
    symptoms: [{step: [server.bind, server.local_inv, server.fast_reg, server.write], observed: WR_FLUSH_ERR}]
    reason: >-
      rxe_requester sets the request's status and moves the QP to ERR. rxe_completer then flushes the whole queue,
      and flush_send_wqe ignores that status. For a bad local key it hides a wrong one, LOC_QP_OP_ERR.
  - <<: *flushed
    side: client
    cases:
      - mr/local_source-*
      - mw_type*/not_a_source-*
      - qp/local_error_flushes
      - qp/send_queue_error-*
      - uc/local_source
      - uc/opcodes-*
      - ud/local_source
      - ud/misuse-*
      - pairs/local_source-*
      - laden/source-*
      - width/local_*-write
      - midway/local_deregistered-write_sent_again
    symptoms: [{step: client.*, observed: WR_FLUSH_ERR}]

  - &bad_lkey
    name: A send with a bad local key gives LOC_QP_OP_ERR
    side: client
    kernel: "<6.12"
    cases:
      - mr/local_source-key_byte-*
      - mr/local_source-other_pd-*
      - mr/local_source-deregistered-*
      - mr/local_source-second_entry-*
      - mw_type*/not_a_source-*
      - qp/local_error_flushes
      - qp/send_queue_error-*
      - uc/local_source
      - ud/local_source
      - pairs/local_source-key_byte-*
      - pairs/local_source-other_pd-*
      - pairs/local_source-deregistered-*
      - laden/source-key_byte-*
      - laden/source-other_pd-*
      - laden/source-deregistered-*
      - width/local_key-write
      - midway/local_deregistered-write_sent_again
    symptoms: [{expected: LOC_PROT_ERR, observed: LOC_QP_OP_ERR}]
    reason: >-
      copy_data returns EINVAL for a key that it cannot find, and rxe_requester maps only EFAULT to LOC_PROT_ERR.
      The bound is no fix: later kernels have the same code, and complete the request as flushed.
  - <<: *bad_lkey
    side: server
    cases: [fast_reg/*-local_use]

  - name: A receive into protected memory gives LOC_QP_OP_ERR
    side: server
    cases:
      - fast_reg/local_use-read_only
      - rc/protected_receive-after
      - rc/protected_receive-before
      - rc/protected_receive-deregistered
      - rc/protected_receive-key_byte
      - rc/protected_receive-read_only
      - rc/protected_receive-second_entry
      - rc/tiny_receive-key_byte
      - rc/tiny_receive-read_only
      - pairs/receive_entry-deregistered-*
      - pairs/receive_entry-key_byte-*
      - pairs/receive_entry-past_end-*
      - pairs/receive_entry-read_only-*
      - laden/receive-deregistered-*
      - laden/receive-key_byte-*
      - laden/receive-past_end-*
      - laden/receive-read_only-*
      - count/bad_entry-key_byte-*-recv
      - count/bad_entry-past_end-*-recv
      - count/bad_entry-read_only-*-recv
      - width/local_*-recv
      - midway/receive_deregistered-*
    symptoms: [{step: server.poll, expected: LOC_PROT_ERR, observed: LOC_QP_OP_ERR}]
    reason: send_data_in treats every error of copy_data but ENOSPC as a malformed request.

  - &srq_pd
    name: An SRQ's receive is checked against the QP's PD
    side: server
    cases: [pairs/srq_pd-own]
    symptoms:
      - {step: client.send, observed: REM_OP_ERR}
      - {step: server.poll, observed: LOC_QP_OP_ERR}
      - {step: check, observed: untouched}
    reason: send_data_in gives copy_data the QP's PD, wherever the receive came from.
  - <<: *srq_pd
    cases: [pairs/srq_pd-other]
    symptoms: [*sent, *received, {step: check, observed: changed}]

  - name: A read through a zero-based window is not answered a second time
    side: server
    cases: [midway/zero_based-read]
    symptoms: [{step: client.read, observed: RETRY_EXC_ERR}, {step: check, observed: untouched}]
    reason: >-
      rxe_prepare_res saves the address with the window's offset added. duplicate_request compares the request's own
      address with that, and drops it as a different read.

  - &too_small
    name: A receive that is too small is reported as malformed
    side: server
    cases: [rc/small_receive-*, rc/tiny_receive-no_room, pairs/small_receive-*, width/overlong-send]
    symptoms:
      - {step: client.send, observed: REM_OP_ERR}
      - {step: server.poll, observed: LOC_QP_OP_ERR}
    reason: copy_data returns EINVAL for a message longer than the room that is left, and send_data_in looks for ENOSPC.
  - <<: *too_small
    cases: [uc/small_receive]
    symptoms: [{step: server.poll, observed: LOC_QP_OP_ERR}]
  - <<: *too_small
    kernel: "<6.12"
    cases: [ud/small_receive, ud/small_after_list]
    symptoms: [{step: server.poll, observed: LOC_QP_OP_ERR}]

  - &any_size
    name: A send's packets may have any size
    side: server
    kernel: "<6.12"
    cases: [rc/mtu_mismatch-*-send]
    symptoms:
      - {step: client.send, observed: SUCCESS}
      - {step: server.poll, observed: SUCCESS}
      - {step: check, observed: changed}
    reason: The responder compares only a write's packets with the path MTU.
    fix: rxe_resp_check_length, as in 6.12
  - <<: *any_size
    cases: [uc/mtu_mismatch]
    symptoms: [{step: server.poll, observed: imm_data 0x00000001}]

  - name: UC drops the message after one that lost its end
    side: server
    cases: [loss/uc-middle-*, loss/uc-last_but_one-*, loss/uc-last-*]
    symptoms:
      - {step: server.poll, observed: silence}
      - {step: check, observed: [untouched, different]}
    reason: do_class_d1e_error discards the packet that starts the new message, along with the old one.

  - &stuck
    name: UC takes no more messages once a write, or a send to an SRQ, has lost its end
    side: server
    cases: [loss/uc_recovers-write]
    symptoms: [{step: server.poll, observed: silence}]
    reason: >-
      do_class_d1e_error forgets the broken message only if that holds a receive of the QP's own. Otherwise every
      later message looks like an interruption of it.
  - <<: *stuck
    cases: [srq/uc_loss]
    symptoms: [{step: check, observed: untouched}]

  - name: A QP that is reset with a request pending sends a phantom write
    side: client
    kernel: ">=6.12"
    cases: [loss/reset_forgets]
    symptoms: [{step: link.count, observed: 3 packets}]
    reason: >-
      rxe_qp_reset takes the requester's index from the queue before the queue is flushed, so the next post first
      runs a cleared slot.

  - name: max_dest_rd_atomic may pass the device's limit
    side: server
    cases: [qp/bad_attribute-max_dest_rd_atomic]
    symptoms:
      - {step: server.modify_qp, observed: SUCCESS}
      - {step: server.query_qp, observed: state RTR}
    reason: rxe_qp_chk_attr checks max_rd_atomic alone.

  - &more_room
    name: Queues report the size that was asked for, not the one that they have
    side: server
    kernel: "<6.12"
    cases: [post/exact_limits-*receives, srq/exact_limits-requests, fast_reg/kernel_posting-full_*]
    symptoms: [{step: [server.post, client.post_send], observed: SUCCESS}]
    reason: rxe_queue_init rounds a queue up, and the new size is not written back to the caller's attributes.
    fix: rxe_init_sq, rxe_init_rq and rxe_srq_from_init, as in 6.12
  - <<: *more_room
    side: client
    cases: [post/exact_limits-*sends]
  - <<: *more_room
    cases: [srq/bad_limit]
    symptoms:
      - {step: server.modify_srq, observed: SUCCESS}
      - {step: server.query_srq, observed: srq_limit 9}

  - name: An on-demand region is read and written at the start of each page, whatever the address
    side: server
    cases: [odp/offset-*, odp/datagram-receiver]
    symptoms: [{step: check, observed: [different, untouched]}]
    reason: __rxe_odp_mr_copy never adds the offset in the page, and never moves on in the packet.

  - name: A request from an unmapped on-demand page completes as flushed
    side: client
    cases: [odp/unmapped_local-source]
    symptoms: [{step: client.write, observed: WR_FLUSH_ERR}]
    reason: As for any request that fails at its own end.

  - name: A region with no write right cannot be prefetched
    side: server
    cases: [odp/prefetch_read_only]
    symptoms: [{step: server.advise_mr, observed: EINVAL}]
    reason: rxe_ib_prefetch_sg_list looks the key up with IB_ACCESS_LOCAL_WRITE, whatever the advice.

  - name: A read that is refused part of the way through succeeds with half its data
    side: client
    kernel: "<6.12"
    cases: [loss/revoked_mid_message-read-*, midway/revoked-read-*-one, midway/revoked-read-*-two]
    symptoms:
      - {step: client.poll, observed: SUCCESS}
      - {step: kernel log, observed: kernel warning, function: rxe_completer}
    reason: rxe_completer warns that it has come to an error with a request whose status is SUCCESS, and completes it so.

  - &too_long
    name: A message may be longer than max_msg_sz
    side: client
    kernel: "<6.12"
    cases: [rc/too_long-write, rc/too_long-read]
    symptoms: [{step: client.*, observed: SUCCESS}]
    reason: The port reports 8 MiB, and nothing compares a request with that.
  - <<: *too_long
    cases: [rc/too_long-send]
    symptoms: [{step: client.send, observed: SUCCESS}, {step: completion, observed: a stray SUCCESS}]

  - name: ibv_query_qp leaves cur_qp_state at RESET
    side: server
    kernel: "<6.12"
    cases: [qp/query_current_state]
    symptoms: [&stale {step: server.query_qp, observed: cur_state RESET}, *stale]
    reason: rxe_qp_to_attr does not set it.

  - name: An inline list whose length wraps at 4 GiB crashes the process
    side: client
    rdma_core: "<64"
    cases: [post/wrapped_length-inline]
    symptoms: [{step: client.write, observed: SIGSEGV}]
    reason: post_one_send adds the lengths in 32 bits, and init_send_wqe then copies each in full.
    fix: rdma-core 665294c5a

  - name: A list whose length wraps at 4 GiB is sent as a short one
    side: client
    cases: [post/wrapped_length-registered]
    symptoms: [{step: client.write, observed: SUCCESS}, {step: check, observed: changed}]
    reason: The provider stores the sum in 32 bits, and only a kernel user's sum is compared with max_msg_sz.

  - name: A flush that is sent again has lost its address
    side: client
    cases: [flush/loss-write, flush/loss-flush]
    symptoms: [{step: client.poll, observed: REM_ACCESS_ERR}]
    reason: req_retry restores the address of an atomic, a read or a write, and sets that of any other request to 0.

  - name: A flush whose answer was lost is never answered again
    side: server
    cases: [flush/loss-answer]
    symptoms: [{step: client.poll, observed: RETRY_EXC_ERR}]
    reason: rxe_prepare_res records no packet number for a flush, so find_resource does not find it.

  - name: A receive that is posted in ERR is never flushed
    side: client
    # The flush that the change to ERR has scheduled may run only after the post.
    sometimes: true
    cases: [qp/post_in_err-recv, qp/flushed_in_err-recv]
    symptoms: [{step: client.poll, observed: silence}]
    reason: The provider puts a receive in the shared queue without telling the kernel.

  - name: A flushed receive does not count as solicited
    side: server
    kernel: ">=6.12"
    cases: [cq/solicited_error]
    symptoms: [{step: server.cq_event, observed: silence}]
    reason: flush_recv_wqe posts its completion as unsolicited, and rxe_cq_post does not look at the status.

  - name: A bad R_Key gives the responder no event
    side: server
    kernel: "<7.2"
    cases: [events/responder_error-access]
    symptoms: [{step: server.async_event, observed: silence}]
    reason: This rxe never raises QP_ACCESS_ERR.
    fix: rxe_resp.c, as in 7.2

  - name: A QP gives no event for its other errors, or for its first packet
    side: server
    cases: [events/established, events/qp_fatal, events/responder_error-invalid_request]
    symptoms: [{step: server.async_event, observed: silence}]
    reason: rxe never raises COMM_EST, QP_FATAL or QP_REQ_ERR.

  - name: A QP with an SRQ gives no LAST_WQE_REACHED
    side: server
    kernel: "<6.12"
    cases: [events/last_wqe, events/last_wqe_kinds-*]
    symptoms: [{step: server.async_event, observed: silence}]
    reason: This rxe never raises that event.
    fix: flush_recv_queue, as in 6.12

  - name: SQ_DRAINED does not come after a request that was in progress
    side: client
    kernel: "<6.12"
    cases: [events/sq_drained, events/sq_drained_last]
    symptoms: [{step: client.async_event, observed: silence}]
    reason: complete_ack compares the packet numbers before it has advanced its own, and nothing runs the requester again.

  - &bad_wr
    name: A post in the wrong state leaves bad_wr unset
    side: client
    cases: [qp/send_too_early-reset, qp/send_too_early-init, qp/send_too_early-rtr]
    symptoms: [{observed: bad_wr not set}]
    reason: The provider sets bad_wr only for errors that it finds in a request.
  - <<: *bad_wr
    side: server
    cases: [qp/receive_too_early, srq/own_queue]

  - &sge_list
    name: ibv_wr_set_sge_list counts every entry as long as the first
    side: client
    rdma_core: "<64"
    cases: [post/gather-unequal-extended-send, post/gather-with_empty-extended-send]
    symptoms:
      - {step: server.poll, observed: [byte_len 16, byte_len 0]}
      - {step: check, observed: [different, untouched]}
    reason: wr_set_sge_list adds up the lengths without moving along the list.
    fix: rdma-core 64, commit 406cd2ad0
  - <<: *sge_list
    cases: [post/gather-unequal-extended-write, post/gather-with_empty-extended-write]
    symptoms: [{step: check, observed: [different, untouched]}]
  - <<: *sge_list
    cases: [post/scatter-unequal-extended-read, post/scatter-with_empty-extended-read]
    symptoms:
      - {step: client.read, observed: [byte_len 16, byte_len 0]}
      - {step: check, observed: [different, untouched]}

  - &inline_list
    name: ibv_wr_set_inline_data_list sends no bytes
    side: client
    rdma_core: "<64"
    cases: [post/inline-list-extended-send]
    symptoms:
      - {step: server.poll, observed: byte_len 0}
      - {step: check, observed: untouched}
    reason: wr_set_inline_data_list never adds up the total length, which stays 0.
    fix: rdma-core 64, commit 1e8ed0aff
  - <<: *inline_list
    cases: [post/inline-list-extended-write]
    symptoms: [{step: check, observed: untouched}]

  - name: ibv_wr_set_inline_data needs IBV_SEND_INLINE as well
    side: client
    cases: [post/inline_setter]
    symptoms:
      - {step: client.write, observed: [LOC_QP_OP_ERR, WR_FLUSH_ERR]}
      - {step: check, observed: untouched}
    reason: The setter copies the data and does not set the flag, so the kernel reads that data as a scatter list.

  - name: ibv_end_poll after ENOENT leaves phantom completions
    side: server
    rdma_core: "<55"
    cases: [cq/batch-more-extended]
    symptoms:
      - {step: completion, observed: a completion with an unknown wr_id}
      - {step: completion, observed: a second completion}
    reason: cq_next_poll moves the CQ's index on even when it is empty, and cq_end_poll moves it again.
    fix: rdma-core 55, commit b78b414e0

  - name: A request that was posted in SQD waits for the next post, not for RTS
    side: client
    cases: [qp/sqd_resumes]
    symptoms: [{step: client.poll, expected: SUCCESS, observed: silence}]
    reason: rxe_qp_from_attr does not schedule the requester when the QP returns to RTS.

  - name: A fenced request that is sent again waits for ever if it, or a later request, is a read or an atomic
    side: client
    cases: [loss/fenced_again-read, loss/fenced_again-fetch_add]
    symptoms: [{step: client.poll, expected: SUCCESS, observed: silence}]
    reason: >-
      req_retry leaves such requests the share of max_rd_atomic that they took, and rxe_wqe_is_fenced waits until all
      of it is back.

  - name: A Q_Key with the top bit set is sent as it is
    side: client
    cases: [ud/own_qkey]
    symptoms: [{step: server.poll, observed: imm_data 0x00000002}]
    reason: init_req_packet copies remote_qkey for every QP but the management QP.

  - name: A read of no bytes is not answered a second time
    side: server
    kernel: ">=6.12"
    cases: [loss/empty_read]
    symptoms: [{step: client.read, observed: RETRY_EXC_ERR}]
    reason: qp_resp_from_reth saves such a read's key as 0, and duplicate_request drops a request whose key is another.

  - name: A read that is sent again after an empty transfer is refused, with a kernel warning
    side: server
    kernel: ">=6.12"
    cases: [loss/read_before_empty]
    symptoms:
      - {step: client.poll, observed: REM_ACCESS_ERR}
      - {step: kernel log, observed: kernel warning, function: rxe_mr_copy}
    reason: read_reply looks at the length of the latest request, not at that of the read, and so takes no region.

  - &bound_again
    name: A bind is carried out again when a request before it is sent again
    side: client
    kernel: ">=6.12"
    cases: [rc/behind_rnr-bind]
    symptoms:
      - {step: client.poll, expected: silence, observed: WR_FLUSH_ERR}
      - {step: client.poll, expected: SUCCESS, observed: WR_FLUSH_ERR}
      - {step: server.poll, observed: silence}
    reason: >-
      req_retry skips a request that is done, but rxe_requester then runs every one from the oldest on. The window is
      not free the second time.
  - <<: *bound_again
    kernel: "<6.12"
    symptoms: [{step: client.poll, observed: silence}, {step: server.poll, observed: silence}]

  - name: An atomic write that is sent again has lost its address
    side: client
    cases: [rc/behind_rnr-atomic_write]
    symptoms: [{step: client.poll, observed: REM_ACCESS_ERR}]
    reason: req_retry restores the address of an atomic, a read or a write, and sets that of any other request to 0.

  - name: An atomic whose answer is lost may succeed without its result
    side: client
    # The atomic must have been sent again before that ACK arrives.
    sometimes: true
    cases: [loss/atomic_behind_write]
    symptoms: [{step: check, observed: untouched}]
    reason: >-
      duplicate_request acknowledges the repeated write with the latest packet number, which is the atomic's, and
      check_ack lets that plain ACK complete the atomic.

  - name: SQ_DRAINED does not come once the send queue has wrapped
    side: client
    kernel: ">=6.12"
    cases: [events/sq_drained_after_wrap]
    symptoms: [{step: client.async_event, observed: silence}]
    reason: req_check_sq_drain_done takes the stale entry at the head of an empty queue for a request in progress.

  - name: A datagram that is too long for an SRQ's receive fails it with a requester's status
    side: server
    kernel: ">=6.12"
    cases: [srq/small_datagram]
    symptoms: [{step: server.poll, observed: REM_INV_REQ_ERR}]
    reason: For RESPST_ERR_LENGTH on a QP that has an SRQ, the responder gives its own completion IB_WC_REM_INV_REQ_ERR.
  - <<: *too_small
    kernel: "<6.12"
    cases: [srq/small_datagram]
    symptoms: [{step: server.poll, observed: LOC_QP_OP_ERR}]

  - &mid_read
    name: After a read has failed part of the way through and the QP is reset, an atomic succeeds without its result
    side: client
    cases: [qp/reuse_after_read-fetch_add]
    symptoms:
      - {step: check, observed: untouched}
      - {step: kernel log, observed: kernel warning, function: rxe_completer}
    reason: >-
      rxe_qp_reset leaves comp.opcode in the middle of the read's response, so check_ack takes the atomic's answer for an
      error, and gives it no status.
  - <<: *mid_read
    kernel: "<6.12"
    cases: [qp/reuse_after_read-write]
    symptoms: [{step: kernel log, observed: kernel warning, function: rxe_completer}]
    reason: Before 6.12, check_ack takes a plain ACK for such an error too.

  - name: A message that is in progress when its QP enters SQD is never finished
    side: client
    kernel: "<6.12"
    cases: [qp/sqd_mid_message-finished]
    symptoms:
      - {step: client.poll, observed: silence}
      - {step: check, observed: different}
    reason: rxe_xmit_packet drops every request of a QP that is draining.
