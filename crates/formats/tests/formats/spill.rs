use formats::spill::{Order, Spill, Store};
use numerics::sparse::SparseRow;

const ROWS: u32 = 40_000;

/// About 36 MB, so that a pass from disk has several windows.
fn store(budget: usize) -> Store {
    let mut spill = Spill::with_budget(budget);
    for row in 0..ROWS {
        let length = row as usize % 220 + 1;
        let (indices, values) = (&[row; 220][..length], &[row as f32; 220][..length]);
        spill.push(SparseRow { indices, values }, row.to_string().as_bytes()).unwrap();
    }
    spill.finish().unwrap()
}

fn visit(store: &Store, order: Order) -> Vec<u32> {
    let (mut pass, mut seen) = (store.pass(order), Vec::new());
    while let Some((row, payload)) = pass.next_row().unwrap() {
        let number = row.indices[0];
        assert_eq!((row.len(), row.values[0]), (number as usize % 220 + 1, number as f32));
        assert_eq!(payload, number.to_string().as_bytes());
        seen.push(number);
    }
    seen
}

#[test]
fn passes_visit_each_row_once_and_shuffles_mix_a_sorted_file() {
    for store in [store(usize::MAX), store(100_000)] {
        assert!(visit(&store, Order::Original).into_iter().eq(0..ROWS));
        let mut shuffled = visit(&store, Order::Shuffled { seed: 1 });
        assert_eq!(shuffled, visit(&store, Order::Shuffled { seed: 1 }));
        assert_ne!(shuffled, visit(&store, Order::Shuffled { seed: 2 }));
        for batch in shuffled.chunks(1000) {
            let early = batch.iter().filter(|&&row| row < ROWS / 2).count();
            assert!((430..570).contains(&early), "{early} of 1000 rows are from the first half");
        }
        shuffled.sort_unstable();
        assert!(shuffled.into_iter().eq(0..ROWS));
    }
}

#[test]
fn no_rows_make_an_empty_pass() {
    assert!(
        visit(&Spill::with_budget(0).finish().unwrap(), Order::Shuffled { seed: 0 }).is_empty()
    );
}
