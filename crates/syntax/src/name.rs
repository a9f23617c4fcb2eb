//! Interned identifiers and strings. A name borrows its text from the source wherever the source spells it plainly.

/// An interned string: a dense index, equal exactly when the texts are, within one parse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(u32);

macro_rules! well_known_names {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant),* }

        impl Name {
            $(pub const $constant: Name = Name(Index::$constant as u32);)*
        }

        const WELL_KNOWN: &[&[u8]] = &[$($text.as_bytes()),*];
    };
}

// Reserved words come first, then those of strict code. The last few name variables that no program can spell.
well_known_names! {
    BREAK "break" CASE "case" CATCH "catch" CLASS "class" CONST "const" CONTINUE "continue" DEBUGGER "debugger"
    DEFAULT "default" DELETE "delete" DO "do" ELSE "else" ENUM "enum" EXPORT "export" EXTENDS "extends"
    FALSE "false" FINALLY "finally" FOR "for" FUNCTION "function" IF "if" IMPORT "import" IN "in"
    INSTANCEOF "instanceof" NEW "new" NULL "null" RETURN "return" SUPER "super" SWITCH "switch" THIS "this"
    THROW "throw" TRUE "true" TRY "try" TYPEOF "typeof" VAR "var" VOID "void" WHILE "while" WITH "with"
    IMPLEMENTS "implements" INTERFACE "interface" PACKAGE "package" PRIVATE "private" PROTECTED "protected"
    PUBLIC "public" STATIC "static" LET "let" YIELD "yield" AWAIT "await" EVAL "eval" ARGUMENTS "arguments"
    ASYNC "async" OF "of" GET "get" SET "set" AS "as" FROM "from" USING "using" TARGET "target" META "meta"
    CONSTRUCTOR "constructor" PROTOTYPE "prototype" UNDEFINED "undefined" LENGTH "length" APPLY "apply"
    NEXT "next" DONE "done" VALUE "value"
    PROTO "__proto__" PRIVATE_CONSTRUCTOR "#constructor" EMPTY "" NEW_TARGET "new.target" HOME_OBJECT ".home"
    CALLEE ".callee" HIDDEN ".hidden" DEFAULT_EXPORT "*default*"
}

impl Name {
    pub(crate) const KEYWORD_COUNT: usize = Name::WITH.0 as usize + 1;

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn is_reserved_in_strict_code(self) -> bool {
        (Name::IMPLEMENTS.0..=Name::YIELD.0).contains(&self.0)
    }

    pub(crate) fn is_eval_or_arguments(self) -> bool {
        self == Name::EVAL || self == Name::ARGUMENTS
    }

    /// Whether an identifier with this name is valid in every context.
    pub(crate) fn is_unrestricted(self) -> bool {
        self.0 > Name::ARGUMENTS.0
    }
}

/// Extends a hash by one byte. It is this cheap so that the lexer can hash as it scans.
pub(crate) const fn hash_step(hash: u32, byte: u8) -> u32 {
    hash.wrapping_mul(129).wrapping_add(byte as u32)
}

pub(crate) const fn hash(text: &[u8]) -> u32 {
    let (mut hash, mut index) = (0, 0);
    while index < text.len() {
        hash = hash_step(hash, text[index]);
        index += 1;
    }
    hash
}

#[derive(Clone, Copy)]
struct Bucket {
    hash: u32,
    name: u32,
}

const VACANT: Bucket = Bucket { hash: 0, name: u32::MAX };

const fn home_bucket(hash: u32, capacity: usize) -> usize {
    ((hash as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & (capacity - 1)
}

const fn place(buckets: &mut [Bucket], bucket: Bucket) {
    let mut index = home_bucket(bucket.hash, buckets.len());
    while buckets[index].name != VACANT.name {
        index = (index + 1) & (buckets.len() - 1);
    }
    buckets[index] = bucket;
}

/// Built at compile time, so that a small parse starts with one copy instead of seventy insertions.
static INITIAL_BUCKETS: [Bucket; 256] = {
    let mut buckets = [VACANT; 256];
    let mut name = 0;
    while name < WELL_KNOWN.len() {
        place(&mut buckets, Bucket { hash: hash(WELL_KNOWN[name]), name: name as u32 });
        name += 1;
    }
    buckets
};

/// The names of one parse, in an open-addressed table that is at most half full.
pub struct Names<'a> {
    buckets: Vec<Bucket>,
    texts: Vec<&'a [u8]>,
}

impl<'a> Names<'a> {
    pub(crate) fn new() -> Self {
        let mut texts = Vec::with_capacity(INITIAL_BUCKETS.len() / 2);
        texts.extend_from_slice(WELL_KNOWN);
        Names { buckets: INITIAL_BUCKETS.to_vec(), texts }
    }

    /// A stand-in that allocates nothing, and cannot intern.
    pub(crate) fn detached() -> Self {
        Names { buckets: Vec::new(), texts: Vec::new() }
    }

    /// The WTF-8 text of a name.
    pub fn text(&self, name: Name) -> &'a [u8] {
        self.texts[name.index()]
    }

    /// A name as it appears in a message.
    pub fn display(&self, name: Name) -> std::borrow::Cow<'a, str> {
        String::from_utf8_lossy(self.text(name))
    }

    /// One more than the greatest index of any name.
    pub fn count(&self) -> usize {
        self.texts.len()
    }

    pub(crate) fn intern(&mut self, text: &'a [u8]) -> Name {
        self.intern_hashed(text, hash(text))
    }

    #[inline]
    pub(crate) fn intern_hashed(&mut self, text: &'a [u8], hash: u32) -> Name {
        let mut index = home_bucket(hash, self.buckets.len());
        loop {
            let bucket = self.buckets[index];
            let Some(known) = self.texts.get(bucket.name as usize) else { return self.insert(text, hash, index) };
            // Names are short, so a loop beats a call to `memcmp`.
            if bucket.hash == hash && known.len() == text.len() && known.iter().zip(text).all(|(a, b)| a == b) {
                return Name(bucket.name);
            }
            index = (index + 1) & (self.buckets.len() - 1);
        }
    }

    #[inline(never)]
    fn insert(&mut self, text: &'a [u8], hash: u32, index: usize) -> Name {
        let name = self.texts.len() as u32;
        self.texts.push(text);
        self.buckets[index] = Bucket { hash, name };
        if self.texts.len() * 2 > self.buckets.len() {
            let mut grown = vec![VACANT; self.buckets.len() * 4];
            for &bucket in self.buckets.iter().filter(|bucket| bucket.name != VACANT.name) {
                place(&mut grown, bucket);
            }
            self.buckets = grown;
        }
        Name(name)
    }
}
