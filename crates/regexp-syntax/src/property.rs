//! The Unicode properties that `\p{...}` can name, and their members.

use std::ops::RangeInclusive;

use icu_properties::props::{BasicEmoji, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, CodePointSetDataBorrowed, EmojiSetData, PropertyParser};

/// A property of code points.
#[derive(Clone, Copy, Debug)]
pub struct Property(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    UpTo(u32),
    Binary(CodePointSetDataBorrowed<'static>),
    Category(GeneralCategoryGroup),
    Script(Script),
    ScriptExtensions(Script),
}

impl Property {
    /// Looks up what stands between the braces: `name=value`, a category or a binary property.
    pub(crate) fn named(text: &str) -> Option<Self> {
        let category = |name| PropertyParser::<GeneralCategoryGroup>::new().get_strict(name).map(Kind::Category);
        let binary = |name: &str| CodePointSetData::new_for_ecma262(name.as_bytes()).map(Kind::Binary);
        let kind = match text.split_once('=') {
            Some(("General_Category" | "gc", value)) => category(value),
            Some(("Script" | "sc", value)) => script(value).map(Kind::Script),
            Some(("Script_Extensions" | "scx", value)) => script(value).map(Kind::ScriptExtensions),
            Some(_) => None,
            None => match text {
                "Any" => Some(Kind::UpTo(char::MAX.into())),
                "ASCII" => Some(Kind::UpTo(0x7F)),
                "Assigned" => Some(Kind::Category(GeneralCategoryGroup::Unassigned.complement())),
                "space" => binary("White_Space"),
                _ => category(text).or_else(|| binary(text)),
            },
        };
        kind.map(Self)
    }

    /// The code points that have the property, in order.
    pub fn ranges(self) -> Vec<RangeInclusive<u32>> {
        match self.0 {
            Kind::UpTo(last) => vec![0..=last],
            Kind::Binary(set) => set.iter_ranges().collect(),
            Kind::Category(group) => CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group).collect(),
            Kind::Script(script) => CodePointMapData::<Script>::new().iter_ranges_for_value(script).collect(),
            Kind::ScriptExtensions(script) => {
                ScriptWithExtensions::new().get_script_extensions_ranges(script).collect()
            }
        }
    }
}

/// ICU also names ISO 15924 scripts that Unicode does not encode, which a pattern may not use.
fn script(name: &str) -> Option<Script> {
    let script = PropertyParser::<Script>::new().get_strict(name)?;
    CodePointMapData::<Script>::new().iter_ranges_for_value(script).next().map(|_| script)
}

/// A property of strings, which only the `v` flag allows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum StringProperty {
    BasicEmoji,
    KeycapSequence,
    ModifierSequence,
    FlagSequence,
    TagSequence,
    ZwjSequence,
    Emoji,
}

impl StringProperty {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "Basic_Emoji" => Self::BasicEmoji,
            "Emoji_Keycap_Sequence" => Self::KeycapSequence,
            "RGI_Emoji_Modifier_Sequence" => Self::ModifierSequence,
            "RGI_Emoji_Flag_Sequence" => Self::FlagSequence,
            "RGI_Emoji_Tag_Sequence" => Self::TagSequence,
            "RGI_Emoji_ZWJ_Sequence" => Self::ZwjSequence,
            "RGI_Emoji" => Self::Emoji,
            _ => return None,
        })
    }

    /// The members, as code points. Some have a length of one.
    pub fn strings(self) -> Vec<Vec<u32>> {
        let code_points = |text: &str| text.chars().map(u32::from).collect::<Vec<_>>();
        let mut strings: Vec<_> = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt"))
            .lines()
            .filter(|text| Self::of_sequence(text).is_some_and(|kind| self == kind || self == Self::Emoji))
            .map(code_points)
            .collect();
        if matches!(self, Self::BasicEmoji | Self::Emoji) {
            let data = EmojiSetData::new::<BasicEmoji>().static_to_owned();
            let basic = data.to_code_point_inversion_list_string_list();
            strings.extend(basic.code_points().iter_chars().map(|c| vec![c.into()]));
            strings.extend(basic.strings().iter().map(code_points));
        }
        strings
    }

    /// Tells the kinds of sequence apart by their form: <https://unicode.org/reports/tr51/#Emoji_Sets>.
    fn of_sequence(text: &str) -> Option<Self> {
        if text.contains('\u{200D}') {
            return Some(Self::ZwjSequence);
        }
        match text.chars().skip(1).last()? {
            '\u{20E3}' => Some(Self::KeycapSequence),
            '\u{1F3FB}'..='\u{1F3FF}' => Some(Self::ModifierSequence),
            '\u{1F1E6}'..='\u{1F1FF}' => Some(Self::FlagSequence),
            '\u{E007F}' => Some(Self::TagSequence),
            _ => None,
        }
    }
}
