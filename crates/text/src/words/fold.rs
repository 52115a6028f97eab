//! Folding a text, so that each word has one spelling and only words hold bytes past ASCII.

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Appends `text` in compatibility form and lower case, with ASCII in place of other spaces and
/// punctuation, and with spaces between the words of scripts that write none.
pub(super) fn append_folded(mut text: &str, folded: &mut Vec<u8>) {
    loop {
        // A mark may combine with the ASCII letter before it, so that letter waits.
        let ascii = ascii_length(text.as_bytes());
        let (plain, rest) =
            text.split_at(if ascii == text.len() { ascii } else { ascii.max(1) - 1 });
        folded.extend(plain.bytes().map(|byte| byte.to_ascii_lowercase()));
        if rest.is_empty() {
            return;
        }
        let length = rest.bytes().skip(1).position(|byte| byte.is_ascii());
        let (other, rest) = rest.split_at(length.map_or(rest.len(), |length| length + 1));
        append_other(other, folded);
        text = rest;
    }
}

fn ascii_length(bytes: &[u8]) -> usize {
    const STRIDE: usize = 32;
    let whole = STRIDE * bytes.chunks_exact(STRIDE).take_while(|chunk| chunk.is_ascii()).count();
    whole + bytes[whole..].iter().take_while(|byte| byte.is_ascii()).count()
}

fn append_other(text: &str, folded: &mut Vec<u8>) {
    // The stretch being read of a script that has no spaces.
    let mut unspaced = String::new();
    let mut push = |c: char| {
        if is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c)) {
            return unspaced.push(c);
        }
        append_segmented(&mut unspaced, folded);
        append_char(c, folded);
    };
    // Symbols go first, or `™` would become letters of the word before it.
    let chars = text.chars().map(|c| if matches!(c, '™' | '℠' | '℃' | '№') { ',' } else { c });
    match is_nfkc_quick(chars.clone()) {
        IsNormalized::Yes => chars.for_each(&mut push),
        _ => chars.nfkc().for_each(&mut push),
    }
    append_segmented(&mut unspaced, folded);
}

fn append_char(c: char, folded: &mut Vec<u8>) {
    let mut put = |c: char| folded.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
    match c {
        '\0'..='\x7f' => put(c.to_ascii_lowercase()),
        'ß'..='ö' | 'ø'..='ÿ' | 'а'..='я' => put(c),
        'İ' => put('i'),
        '\u{2010}'..='\u{2013}' | '\u{2212}' => put('-'),
        // Invisible within a word: soft hyphens, joiners, and variation selectors.
        '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' => {}
        _ if c.is_alphanumeric() || is_combining_mark(c) => c.to_lowercase().for_each(put),
        _ if c.is_whitespace() || c == '\u{200b}' => put(' '),
        _ => folded.extend_from_slice(b", "),
    }
}

/// Thai, Lao, Burmese, Khmer, kana and Chinese characters.
fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'
        | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

/// Moves `unspaced` to `folded`, with a space on each side of each word.
#[inline]
fn append_segmented(unspaced: &mut String, folded: &mut Vec<u8>) {
    if unspaced.is_empty() {
        return;
    }
    let mut start = 0;
    for end in word_bounds(unspaced) {
        folded.extend(unspaced[start..end].bytes().chain([b' ']));
        start = end;
    }
    unspaced.clear();
}

/// The positions between words, with both ends.
#[cfg(feature = "dictionaries")]
fn word_bounds(text: &str) -> Vec<usize> {
    // The segmenter's cost grows with the square of a stretch; real ones end far sooner.
    const MAX_STRETCH: usize = 1024;
    let segmenter = icu_segmenter::WordSegmenter::new_dictionary(Default::default());
    let (mut bounds, mut start) = (vec![0], 0);
    while start < text.len() {
        let end = text.floor_char_boundary(start + MAX_STRETCH);
        bounds.extend(segmenter.segment_str(&text[start..end]).skip(1).map(|bound| start + bound));
        start = end;
    }
    bounds
}

/// Without dictionaries, each character is a word.
#[cfg(not(feature = "dictionaries"))]
fn word_bounds(text: &str) -> Vec<usize> {
    text.char_indices().map(|(at, _)| at).chain([text.len()]).collect()
}
