use formats::model_file::Kind;

const KIND: Kind = Kind::new("test", 2);

type Model = (String, Vec<f32>);

fn model() -> Model {
    ("name".into(), vec![1.5, -0.0, f32::MIN_POSITIVE])
}

fn refusal(bytes: &[u8]) -> String {
    KIND.from_bytes::<Model>(bytes).unwrap_err().to_string()
}

#[test]
fn a_saved_model_loads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    KIND.save(&path, &[], &model()).unwrap();
    assert_eq!(KIND.load::<Model>(&path).unwrap(), model());
    assert_eq!(std::fs::read(&path).unwrap(), KIND.to_bytes(&model()));
}

#[test]
fn every_cut_and_every_flipped_bit_is_noticed() {
    let whole = KIND.to_bytes(&model());
    for position in 1..whole.len() {
        assert!(refusal(&whole[..position]).contains("cut short"));
        for bit in 0..8 {
            let mut damaged = whole.clone();
            damaged[position] ^= 1 << bit;
            assert!(KIND.from_bytes::<Model>(&damaged).is_err());
        }
    }
}

#[test]
fn other_kinds_versions_and_files_are_named() {
    assert!(
        refusal(&Kind::new("echo", 2).to_bytes(&model())).contains("kind \"echo\", not \"test\"")
    );
    assert!(refusal(&Kind::new("test", 3).to_bytes(&model())).contains("newer Parsimon"));
    assert!(refusal(b"id,text\n").contains("not a Parsimon model"));
}

#[test]
fn a_huge_length_under_a_valid_checksum_allocates_nothing() {
    assert!(refusal(&KIND.to_bytes(&(1_u64 << 38))).contains("corrupt"));
}
