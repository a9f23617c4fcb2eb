//! Tokens. Only words that are reserved everywhere have kinds of their own; the parser tells the rest by name.

use crate::ast::{BinaryOp, LogicalOp};
use crate::name::Name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    End,
    /// Text that forms no token. The lexer holds the reason.
    Illegal,
    Identifier,
    /// A reserved word spelled with an escape, which can only name a property.
    EscapedKeyword,
    PrivateName,
    Number,
    BigInt,
    String,
    /// The opening backtick of a template.
    Backtick,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Dot,
    Ellipsis,
    Semicolon,
    Comma,
    Colon,
    Question,
    QuestionDot,
    Arrow,
    Not,
    Tilde,
    Increment,
    Decrement,
    Assign,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    /// A binary operator that has no other role.
    Operator,
    /// `&&`, `||` or `??`.
    Logical,
    /// An operator followed by `=`.
    CompoundAssign,
    Break,
    Case,
    Catch,
    Class,
    Const,
    Continue,
    Debugger,
    Default,
    Delete,
    Do,
    Else,
    Enum,
    Export,
    Extends,
    False,
    Finally,
    For,
    Function,
    If,
    Import,
    In,
    Instanceof,
    New,
    Null,
    Return,
    Super,
    Switch,
    This,
    Throw,
    True,
    Try,
    Typeof,
    Var,
    Void,
    While,
    With,
}

/// The kinds of the reserved words, in the order of their names.
#[rustfmt::skip]
pub(super) const KEYWORDS: [Kind; Name::KEYWORD_COUNT] = {
    use Kind::*;
    [
        Break, Case, Catch, Class, Const, Continue, Debugger, Default, Delete, Do, Else, Enum,
        Export, Extends, False, Finally, For, Function, If, Import, In, Instanceof, New, Null,
        Return, Super, Switch, This, Throw, True, Try, Typeof, Var, Void, While, With,
    ]
};

/// The operator that a token spells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Operator {
    #[default]
    None,
    Binary(BinaryOp),
    Logical(LogicalOp),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Token {
    pub kind: Kind,
    /// Meaningful only for operators and compound assignments.
    pub operator: Operator,
    pub after_newline: bool,
    /// A word or string that holds a backslash.
    pub escaped: bool,
    /// A number or string with a legacy octal form, which strict code rejects.
    pub legacy_octal: bool,
    pub start: u32,
    pub end: u32,
    /// Meaningful only for words and private names.
    pub name: Name,
}

impl Token {
    /// Whether this is the contextual keyword `name`.
    pub fn is_word(&self, name: Name) -> bool {
        self.kind == Kind::Identifier && self.name == name && !self.escaped
    }

    /// Whether this is an identifier or a reserved word.
    pub fn is_identifier_name(&self) -> bool {
        matches!(self.kind, Kind::Identifier | Kind::EscapedKeyword) || self.kind as u8 >= Kind::Break as u8
    }
}
