//! Nothing is allocated after construction.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use adaptive_filters::{Canceller, Filter, FilterSettings, Settings};

use crate::call::Call;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[allow(unsafe_code)]
// SAFETY: both calls go to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn the_canceller_and_its_halves_do_not_allocate() {
    let mut call = Call::new(16_000, 8.0);
    call.delay(0.0, 100.0);
    call.delay(5.0, 60.0);
    let (microphone, mut output) = (call.microphone(), vec![0.0; call.far.len()]);
    let mut canceller = Canceller::new(&Settings::new(16_000)).unwrap();
    assert_eq!(allocations_in(|| canceller.process(&call.far, &microphone, &mut output)), 0);
    assert!(allocations_in(|| drop(canceller.echo_path(0, 0))) > 0);
    let (mut playback, mut capture) = canceller.split();
    let halves = || {
        playback.play(&call.far);
        capture.process(&microphone, &mut output);
        capture.canceller().status();
    };
    assert_eq!(allocations_in(halves), 0);
}

#[test]
fn no_filter_allocates() {
    let call = Call::new(8000, 0.2);
    let mut errors = vec![0.0; call.far.len()];
    for algorithm in crate::filters::ALL {
        let mut filter = Filter::new(&FilterSettings::new(algorithm, 64)).unwrap();
        assert_eq!(allocations_in(|| filter.process(&call.far, &call.echo, &mut errors)), 0);
    }
}
