use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use xtask::fetch::{Download, fetch};

/// Fetches `set/data.gz` from a loopback server that answers once.
fn fetch_from_server(
    status: &str,
    length: usize,
    body: &[u8],
    folder: &Path,
) -> anyhow::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/data.gz", listener.local_addr().unwrap());
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n");
    let reply = [head.as_bytes(), body].concat();
    std::thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        BufReader::new(&socket).lines().find(|line| line.as_ref().unwrap().is_empty());
        socket.write_all(&reply).unwrap();
    });
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    fetch(&agent, &Download { address, path: "set/data.gz".into() }, folder)
}

/// Past the size at which the HTTP library stops reading into memory.
fn large_gzip() -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(&vec![b'7'; 11 << 20]).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_download_arrives_whole_and_is_not_repeated() {
    let (folder, body) = (tempfile::tempdir().unwrap(), large_gzip());
    fetch_from_server("200 OK", body.len(), &body, folder.path()).unwrap();
    fetch_from_server("404 Not Found", 0, b"", folder.path()).unwrap();
    assert!(std::fs::read(folder.path().join("set/data.gz")).unwrap() == body);
}

#[test]
fn a_failed_download_leaves_no_file() {
    let (folder, body) = (tempfile::tempdir().unwrap(), large_gzip());
    for (status, length, body) in [
        ("404 Not Found", 0, &b""[..]),
        ("200 OK", body.len(), &body[..1000]),
        ("200 OK", 1000, &body[..1000]),
        ("200 OK", 17, b"<html>Moved</html"),
    ] {
        let error = fetch_from_server(status, length, body, folder.path()).unwrap_err();
        assert!(error.to_string().contains("/data.gz"));
        assert!(
            walkdir::WalkDir::new(folder.path())
                .into_iter()
                .all(|entry| entry.unwrap().path().is_dir())
        );
    }
}
