//! Finding out before a job whether its model will fit.

/// A container's limit. The allocator does not know of it: the process is killed on reaching it.
const CONTAINER_LIMIT: &str = "/sys/fs/cgroup/memory.max";

/// Smaller needs are not worth asking about.
const TRIFLE: u64 = 16 << 20;

/// Whether the system would give this process `bytes` more.
pub(super) fn can_have(bytes: u64) -> bool {
    let is_granted = |bytes| {
        let mut probe = Vec::<u8>::new();
        let reserved = probe.try_reserve_exact(bytes).is_ok();
        // Or else the compiler removes the request, and assumes that it succeeded.
        std::hint::black_box(&mut probe);
        reserved
    };
    let limit = || std::fs::read_to_string(CONTAINER_LIMIT).ok()?.trim().parse::<u64>().ok();
    bytes < TRIFLE
        || limit().is_none_or(|limit| bytes < limit) && usize::try_from(bytes).is_ok_and(is_granted)
}
