//! Folding a text, so that each word has one spelling and only words hold bytes past ASCII.

use std::sync::atomic::{AtomicU32, Ordering};

use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// In [`ALONE`]: a character that has not been met yet, and one that cannot be folded alone.
const UNMET: u32 = 0;
const ENTANGLED: u32 = u32::MAX;

/// What the characters of the basic plane fold to: up to three bytes, then their number plus one.
static ALONE: [AtomicU32; 1 << 16] = [const { AtomicU32::new(UNMET) }; 1 << 16];

/// Appends `text` in compatibility form and lower case, with ASCII in place of other spaces and
/// punctuation, and with spaces between the words of scripts that write none.
pub(super) fn append_folded(text: &str, folded: &mut Vec<u8>) {
    /// Fewer ASCII bytes than this, such as a space between Russian words, do not repay vectors.
    const RUN: usize = 8;
    // The last character and the start of its output, which a mark after it will take back.
    let (mut rest, mut last) = (text, (text, folded.len()));
    while let Some(c) = rest.chars().next() {
        if rest.as_bytes().first_chunk::<RUN>().is_some_and(|run| run.is_ascii()) {
            let length = ascii_length(rest.as_bytes());
            folded.extend(rest[..length].bytes().map(|byte| byte.to_ascii_lowercase()));
            (last, rest) = ((&rest[length - 1..], folded.len() - 1), &rest[length..]);
        } else if let Some(bytes) = folded_alone(c) {
            (last, rest) = ((rest, folded.len()), &rest[c.len_utf8()..]);
            folded.extend_from_slice(&bytes);
            folded.truncate(last.1 + usize::from(bytes[3]) - 1);
        } else {
            rest = rest.trim_start_matches(|c| folded_alone(c).is_none());
            folded.truncate(last.1);
            append_other(&last.0[..last.0.len() - rest.len()], folded);
        }
    }
}

/// What `c` folds to, if nothing before it can change that.
#[inline]
fn folded_alone(c: char) -> Option<[u8; 4]> {
    let known = ALONE.get(c as usize)?;
    let mut entry = known.load(Ordering::Relaxed);
    if entry == UNMET {
        entry = meet(c);
        known.store(entry, Ordering::Relaxed);
    }
    (entry != ENTANGLED).then_some(entry.to_le_bytes())
}

#[cold]
fn meet(c: char) -> u32 {
    let is_normal = is_nfkc_quick([c].into_iter()) == IsNormalized::Yes;
    if !is_normal || canonical_combining_class(c) != 0 || is_unspaced(c) {
        return ENTANGLED;
    }
    let mut bytes = Vec::new();
    append_char(c, &mut bytes);
    let length = bytes.len();
    bytes.resize(3, 0);
    if length > 3 {
        ENTANGLED
    } else {
        u32::from_le_bytes([bytes[0], bytes[1], bytes[2], length as u8 + 1])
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
        let is_letter = || matches!(c, '\u{4e00}'..='\u{9fff}') || c.is_alphanumeric();
        if is_unspaced(c) && (is_letter() || is_combining_mark(c)) {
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
    use std::sync::LazyLock;

    use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
    // The segmenter's cost grows with the square of a stretch; real ones end far sooner.
    const MAX_STRETCH: usize = 1024;
    static SEGMENTER: LazyLock<WordSegmenterBorrowed<'_>> =
        LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
    let (mut bounds, mut start) = (vec![0], 0);
    while start < text.len() {
        let end = text.floor_char_boundary(start + MAX_STRETCH);
        bounds.extend(SEGMENTER.segment_str(&text[start..end]).skip(1).map(|bound| start + bound));
        start = end;
    }
    bounds
}

/// Without dictionaries, each character is a word.
#[cfg(not(feature = "dictionaries"))]
fn word_bounds(text: &str) -> Vec<usize> {
    text.char_indices().map(|(at, _)| at).chain([text.len()]).collect()
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_short_cuts_fold_like_the_general_path(
        text in "([aZ .]{1,12}|[Яйéßİ™ﬁ한ก中，]|[\u{301}\u{323}\u{ad}\u{1161}\u{11a8}\u{9be}\u{9c7}]|\\PC){0,20}",
    ) {
        let (mut quick, mut general) = (Vec::new(), Vec::new());
        append_folded(&text, &mut quick);
        append_other(&text, &mut general);
        proptest::prop_assert_eq!(String::from_utf8(quick), String::from_utf8(general));
    }
}
