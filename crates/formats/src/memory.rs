//! Finding out beforehand whether a model or a long text will fit in memory.

/// A container's limit. The allocator does not know of it: the process is killed on reaching it.
const CONTAINER_LIMIT: &str = "/sys/fs/cgroup/memory.max";

/// Smaller needs are not worth asking about.
const TRIFLE: u64 = 16 << 20;

/// Whether the system would give this process `bytes` more.
pub fn can_have(bytes: u64) -> bool {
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

/// Refuses a line, row or document of `bytes` bytes that there is not the memory to work on.
pub(crate) fn check_room(bytes: usize) -> Result<(), String> {
    /// Its copies, the places of its words and their numbers, and the room that each has to grow.
    const GROWTH: u64 = 24;
    let needed = GROWTH * bytes as u64;
    if can_have(needed) {
        return Ok(());
    }
    Err(format!(
        "{} MB of text in one piece may need {} MB of memory, more than this machine can give; split it",
        bytes.div_ceil(1_000_000),
        needed / 1_000_000
    ))
}
