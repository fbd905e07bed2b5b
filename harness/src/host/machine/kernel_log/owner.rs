//! Decides whether a kernel source file or function belongs to perf.

const SOURCES: &[&str] = &["kernel/events/", "arch/x86/events/", "drivers/perf/", "perf_event", "trace_event_perf"];

/// A function belongs to perf if its name starts with one of these prefixes.
const PREFIXES: &str = "\
    perf_ sys_perf_event_open x86_pmu_ x86_perf_ intel_pmu_ intel_pebs_ intel_bts_ intel_pt_ intel_cpuc_ amd_pmu_ \
    amd_brs_ armpmu_ pt_event_ pt_buffer_ pt_config pt_topa_ topa_ bts_event_ bts_buffer_ setup_pebs_ pebs_update_ \
    hw_breakpoint_ bp_slots_ bp_constraints_ cpu_clock_event_ task_clock_event_ swevent_ ctx_sched_ ctx_time_ \
    pmu_ctx_ exclusive_event_ event_function event_sched_ group_sched_ update_cgrp_time rb_alloc_aux rb_free_aux \
    uprobe_ xol_ delayed_uprobe_ arch_perf_ mediated_pmu_";

/// The remaining functions of `kernel/events`, and the main ones of the x86 drivers. Names that are common elsewhere in
/// the kernel are left out.
const FUNCTIONS: &str = "\
    account_event account_event_cpu account_freq_event account_freq_event_nohz account_pmu_sb_event \
    adaptive_pebs_save_regs add_event_to_ctx add_event_to_groups alloc_bts_buffer alloc_callchain_buffers \
    alloc_pebs_buffer alloc_perf_context alloc_perf_ctx_data alloc_task_ctx_data alloc_uprobe arch_uprobe_copy_ixol \
    arch_uprobe_get_xol_area arch_uprobe_ignore arch_uprobe_trampoline arch_uretprobe_is_alive \
    assert_bp_constraints_lock_held attach_global_ctx_data attach_perf_ctx_data attach_sb_event attach_task_ctx_data \
    bp_perf_event_destroy bpf_overflow_handler build_map_info build_probe_list calc_timer_values \
    cleanup_return_instances collect_event collect_events context_equiv cpu_ctx_sched_in cpu_ctx_sched_out \
    cpu_function_call cpumask_of_bp create_xol_area ctx_event_to_rotate ctx_flexible_sched_in ctx_pinned_sched_in \
    ctx_resched data_page_nr dbg_release_bp_slot dbg_reserve_bp_slot del_event_from_groups delayed_ref_ctr_inc \
    detach_global_ctx_data detach_perf_ctx_data detach_sb_event detach_task_ctx_data detach_task_global_ctx_data \
    do_perf_sw_event dup_utask dup_xol_work event_cgroup event_enable_on_exec event_filter_match event_pmu_ctx \
    event_update_userpage filter_chain find_active_uprobe_rcu find_get_context find_get_pmu_context \
    find_lively_task_by_vpid find_next_ret_chain find_ref_ctr_vma find_slot_idx find_swevent_head \
    find_swevent_head_rcu find_uprobe_rcu fixup_uretprobe_trampoline_entries flexible_sched_in free_cpc_rcu free_ctx \
    free_epc_rcu free_event free_event_rcu free_filters_list free_map_info free_perf_ctx_data free_perf_ctx_data_rcu \
    free_pmu_context free_ret_instance free_task_ctx_data get_bp_info get_callchain_buffers get_callchain_entry \
    get_ctx get_event_groups get_event_list get_event_type get_next_pebs_record_by_bit get_perf_callchain \
    get_pmu_ctx get_recursion_context get_task_bps_mutex get_uprobe get_utask get_xol_area group_can_go_on \
    group_cmp_ignore_cgroup group_update_userpage handle_pmi_common handle_singlestep handle_swbp \
    handle_uretprobe_chain handler_chain has_extended_regs has_inherit_and_sample_read hw_perf_event_destroy \
    hw_perf_lbr_event_destroy inherit_event inherit_group inherit_task_group init_breakpoint_slots init_event_group \
    init_hw_breakpoint insert_uprobe install_breakpoint intel_get_event_constraints intel_update_topdown_event \
    is_cgroup_event is_event_hup is_kernel_event is_orphaned_event is_sb_event is_swbp_insn is_trap_at_addr \
    is_trap_insn link_epc list_add_event list_del_event map_range max_bp_pinned_slots max_task_bp_pinned \
    merge_sched_in mmf_recalc_uprobes modify_bp_slot modify_user_hw_breakpoint modify_user_hw_breakpoint_check \
    nr_addr_filters_show pinned_sched_in pmu_detach_event pmu_detach_events pmu_dev_alloc pmu_dev_is_visible \
    pmu_dev_release pmu_get_event pmu_groups_sched_in pre_ssout prepare_uprobe prepare_uretprobe primary_event_id \
    pt_handle_status pt_read_offset pt_update_head put_callchain_buffers put_callchain_entry put_ctx put_event \
    put_pmu_ctx put_recursion_context put_uprobe rb_alloc rb_free rb_free_rcu rb_free_work rb_has_aux \
    rb_need_aux_wakeup rb_toggle_paused ref_ctr_mismatch_warn register_for_each_vma register_perf_hw_breakpoint \
    register_user_hw_breakpoint register_wide_hw_breakpoint release_bp_slot release_bts_buffer \
    release_callchain_buffers release_callchain_buffers_rcu release_ds_buffers release_lbr_buffers \
    release_pebs_buffer remote_function remove_breakpoint reserve_bp_slot reserve_ds_buffers reserve_lbr_buffers \
    ring_buffer_attach ring_buffer_get ring_buffer_has_space ring_buffer_init ring_buffer_put ring_buffer_wakeup \
    rotate_ctx sample_is_allowed set_orig_insn set_swbp sw_perf_event_destroy sync_child_event task_bp_pinned \
    task_ctx_sched_out task_function_call this_cpc toggle_bp_slot tp_perf_event_destroy try_get_uprobe \
    unaccount_event unaccount_event_cpu unaccount_freq_event unaccount_freq_event_nohz unaccount_pmu_sb_event \
    unapply_uprobe unclone_ctx unregister_hw_breakpoint unregister_wide_hw_breakpoint update_context_time \
    update_perf_cpu_limits update_ref_ctr update_ref_ctr_warn uprobes_init valid_ref_ctr_vma validate_event \
    validate_group verify_opcode visit_groups_merge vma_has_uprobes x86_add_exclusive x86_del_exclusive \
    x86_get_event_constraints x86_release_hardware x86_reserve_hardware x86_schedule_events x86_setup_perfctr";

/// Whether the text names one of perf's source files, or its slab cache.
pub fn names_perf_source(text: &str) -> bool {
    SOURCES.iter().any(|source| text.contains(source))
}

/// Whether a symbol from a stack trace belongs to perf. The symbol may be decorated, as in `__x64_sys_perf_event_open`
/// or `list_del_event.part.0`.
pub fn is_perf_function(symbol: &str) -> bool {
    let name = symbol.split('.').next().unwrap_or_default().trim_start_matches('_');
    let name = ["do_", "se_", "x64_", "ia32_", "arm64_"]
        .iter()
        .find_map(|wrapper| name.strip_prefix(wrapper).filter(|call| call.starts_with("sys_")))
        .unwrap_or(name);
    PREFIXES.split(' ').any(|start| name.starts_with(start)) || FUNCTIONS.split(' ').any(|known| known == name)
}
