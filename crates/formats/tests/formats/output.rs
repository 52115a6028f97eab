use std::fs;

use formats::{Input, Output, unfinished_path};

#[test]
fn an_abandoned_output_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    fs::write(&path, "old").unwrap();
    Output::create(&path, &[]).unwrap().put("new".repeat(100_000)).unwrap();
    assert!(Output::create(&path, &[]).unwrap().finish_new().is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_input_is_not_overwritten_under_another_name() {
    let folder = tempfile::tempdir().unwrap();
    let (input, alias) = (folder.path().join("in"), folder.path().join("alias"));
    fs::write(&input, "data").unwrap();
    fs::hard_link(&input, &alias).unwrap();
    assert!(Output::check(&alias, &[&input]).unwrap_err().to_string().contains("also an input"));
}

#[test]
fn a_gz_name_is_gzipped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv.gz");
    let mut output = Output::create(&path, &[]).unwrap();
    output.put("text").unwrap();
    output.finish().unwrap();
    assert_eq!(fs::read(&path).unwrap()[..2], [0x1f, 0x8b]);
    assert_eq!(Input::open(&path).unwrap().peek(99).unwrap(), b"text");
}

#[test]
fn unfinished_names_never_collide() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("news.model");
    for expected in ["news.unfinished.model", "news.unfinished-2.model"] {
        assert_eq!(unfinished_path(&path), folder.path().join(expected));
        fs::write(folder.path().join(expected), "").unwrap();
    }
}

#[cfg(unix)]
#[test]
fn permissions_are_those_of_the_old_file_or_of_any_new_one() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (plain, path) = (folder.path().join("plain"), folder.path().join("out"));
    fs::write(&plain, "").unwrap();
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    Output::create(&path, &[]).unwrap().finish().unwrap();
    assert_eq!(mode(&path), mode(&plain));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    Output::create(&path, &[]).unwrap().finish().unwrap();
    assert_eq!(mode(&path), 0o600);
}

#[test]
fn two_outputs_may_not_be_one_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("below")).unwrap();
    let [first, same, other] = ["a", "below/../a", "b"].map(|name| folder.path().join(name));
    assert!(Output::check_all(&[&first, &other], &[]).is_ok());
    let error = Output::check_all(&[&first, &same], &[]).unwrap_err();
    assert!(error.to_string().contains("two outputs"), "{error}");
    assert!(Output::check_all(&["-".as_ref(), "-".as_ref()], &[]).is_err());
}
