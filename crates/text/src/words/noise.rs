//! Blanking addresses and markup in a folded text, which has spaces before and after it.

use std::ops::Range;

/// Marks that make a dotted name a web address even with no `http://`.
const DOMAINS: [&[u8]; 5] = [b"com", b"org", b"edu", b"gov", b"net"];

/// No search goes further, which keeps the cost linear on any text.
const REACH: usize = 2048;

/// Punctuation, so that no phrase forms across it.
const BLANK: u8 = b',';

/// Blanks the address, tag, entity or colour code that the byte at `at` belongs to, if any.
pub(super) fn blank_at(bytes: &mut [u8], at: usize) {
    let noise = match bytes[at] {
        b':' if bytes[at..].starts_with(b"://") => Some(web_address(bytes, at)),
        b'.' => names_a_host(bytes, at).then(|| web_address(bytes, at)),
        b'@' => mail_address(bytes, at),
        b'&' => closed_by(bytes, at, b';', |byte| byte.is_ascii_alphanumeric() || byte == b'#'),
        0x1b => closed_by(bytes, at, b'm', |byte| matches!(byte, b'[' | b';' | b'0'..=b'9')),
        b'<' => tag(bytes, at),
        _ => None,
    };
    if let Some(noise) = noise {
        bytes[noise].fill(BLANK);
    }
}

/// The first position after `at` whose byte is not `inside`.
fn run_end(bytes: &[u8], at: usize, inside: impl Fn(u8) -> bool) -> usize {
    let rest = &bytes[at + 1..bytes.len() - 1];
    at + 1 + rest.iter().take(REACH).take_while(|&&byte| inside(byte)).count()
}

fn run_start(bytes: &[u8], at: usize, inside: impl Fn(u8) -> bool) -> usize {
    at - bytes[..at].iter().rev().take(REACH).take_while(|&&byte| inside(byte)).count()
}

fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b".-_+%".contains(&byte)
}

fn names_a_host(bytes: &[u8], dot: usize) -> bool {
    let end = run_end(bytes, dot, |byte| byte.is_ascii_alphanumeric());
    let ending = &bytes[dot + 1..end];
    let follows_a_name = bytes[dot - 1].is_ascii_alphanumeric();
    // A country's two letters count only before a path, as in `bit.ly/x`.
    let has_path = ending.len() == 2 && bytes[end] == b'/';
    bytes[..dot].ends_with(b"www") || follows_a_name && (has_path || DOMAINS.contains(&ending))
}

fn web_address(bytes: &[u8], at: usize) -> Range<usize> {
    let in_address = |byte: u8| byte > b' ' && !b"<>\"".contains(&byte);
    let in_scheme = |byte: u8| byte.is_ascii_alphabetic();
    match bytes[at] {
        b':' => run_start(bytes, at, in_scheme)..run_end(bytes, at, in_address),
        _ => {
            let host_end = run_end(bytes, at, in_name);
            let goes_on = b"/?@".contains(&bytes[host_end]);
            run_start(bytes, at, in_name)..if goes_on {
                run_end(bytes, at, in_address)
            } else {
                host_end
            }
        }
    }
}

fn mail_address(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let address = run_start(bytes, at, in_name)..run_end(bytes, at, in_name);
    let is_dotted = |pair: &[u8]| pair[0] == b'.' && pair[1].is_ascii_alphabetic();
    (address.start < at && bytes[at..address.end].windows(2).any(is_dotted)).then_some(address)
}

fn closed_by(
    bytes: &[u8],
    at: usize,
    last: u8,
    inside: impl Fn(u8) -> bool,
) -> Option<Range<usize>> {
    let end = run_end(bytes, at, inside);
    (bytes[end] == last).then_some(at..end + 1)
}

/// `<b>`, `</p>`, `<br />` and `<a href=…>` are tags; `x<y and y>z` holds none.
fn tag(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    if !matches!(bytes[at + 1], b'a'..=b'z' | b'/') {
        return None;
    }
    let tag = closed_by(bytes, at, b'>', |byte| byte != b'<' && byte != b'>')?;
    let inside = &bytes[tag.start + 1..tag.end - 1];
    let mut parts = inside.split(u8::is_ascii_whitespace).filter(|part| !part.is_empty());
    let is_attribute = |part: &[u8]| part == b"/" || part.iter().skip(1).any(|&byte| byte == b'=');
    parts.nth(1).is_none_or(is_attribute).then_some(tag)
}
