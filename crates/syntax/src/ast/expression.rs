//! Expressions, and the patterns that they are assigned to.

use super::{Class, Function};
use crate::name::Name;
use crate::scope::ReferenceId;

#[derive(Clone, Copy, Debug)]
pub enum Expr<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    /// The digits, after their radix prefix if they have one.
    BigInt(Name),
    String(Name),
    RegExp {
        pattern: Name,
        flags: Name,
    },
    Template(&'a Template<'a>),
    TaggedTemplate(&'a TaggedTemplate<'a>),
    Identifier(ReferenceId),
    This(ReferenceId),
    NewTarget(ReferenceId),
    ImportMeta,
    Array(&'a List<'a>),
    Object(&'a Object<'a>),
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    Unary(&'a Unary<'a>),
    Update(&'a Update<'a>),
    /// Chains nest to the left without limit: walk that side with a loop.
    Binary(&'a Binary<'a, BinaryOp>),
    Logical(&'a Binary<'a, LogicalOp>),
    /// `#name in object`.
    PrivateIn(ReferenceId, &'a Expr<'a>),
    Conditional(&'a Conditional<'a>),
    Assign(&'a Assign<'a>),
    Sequence(&'a List<'a>),
    Member(&'a Member<'a>),
    SuperMember(&'a SuperMember<'a>),
    Call(&'a Call<'a>),
    New(&'a Call<'a>),
    SuperCall(&'a SuperCall<'a>),
    /// The extent that an optional member or call inside it cuts short.
    OptionalChain(&'a Expr<'a>),
    Yield(Option<&'a Expr<'a>>),
    /// The operand and its position.
    YieldStar(&'a Expr<'a>, u32),
    Await(&'a Expr<'a>),
    /// `import(specifier)` or `import(specifier, options)`.
    ImportCall(&'a List<'a>),
    /// `%Name(arguments)`.
    NativeCall(Name, &'a List<'a>),
    /// Only among arguments and array elements.
    Spread(&'a Expr<'a>),
    /// Only among array elements.
    Elision,
    /// What the pre-parser has in place of a node. It never appears in a tree.
    Unbuilt(Shape),
}

/// All that early errors need to know about an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Identifier,
    Member,
    PrivateMember,
    /// An optional chain that ends in a private name.
    OptionalPrivateMember,
    Call,
    /// An array or object literal, which may turn out to be a pattern.
    Literal,
    Other,
}

impl Expr<'_> {
    pub(crate) fn shape(&self) -> Shape {
        match self {
            Expr::Unbuilt(shape) => *shape,
            Expr::Identifier(_) => Shape::Identifier,
            Expr::Member(Member { key: MemberKey::Private(_), .. }) => Shape::PrivateMember,
            Expr::Member(_) | Expr::SuperMember(_) => Shape::Member,
            Expr::OptionalChain(Expr::Member(Member { key: MemberKey::Private(_), .. })) => {
                Shape::OptionalPrivateMember
            }
            Expr::Call(_) => Shape::Call,
            Expr::Array(_) | Expr::Object(_) => Shape::Literal,
            _ => Shape::Other,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct List<'a> {
    pub items: &'a [Expr<'a>],
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Template<'a> {
    /// One more than there are substitutions.
    pub strings: &'a [TemplateString],
    pub substitutions: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateString {
    /// Absent only in a tagged template with a malformed escape.
    pub cooked: Option<Name>,
    pub raw: Name,
}

#[derive(Clone, Copy, Debug)]
pub struct TaggedTemplate<'a> {
    pub tag: Expr<'a>,
    pub template: Template<'a>,
    pub position: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    pub properties: &'a [Property<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum Property<'a> {
    Value(PropertyKey<'a>, Expr<'a>),
    /// A method, getter or setter, as the function's kind says.
    Method(PropertyKey<'a>, &'a Function<'a>),
    /// `__proto__: value`.
    Prototype(Expr<'a>),
    Spread(Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum PropertyKey<'a> {
    /// An identifier or a string, which may spell an array index.
    Named(Name),
    /// A bracketed expression or a numeric literal.
    Computed(Expr<'a>),
    /// Only in classes.
    Private(ReferenceId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Plus,
    Not,
    BitNot,
    Typeof,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug)]
pub struct Unary<'a> {
    pub op: UnaryOp,
    pub operand: Expr<'a>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Update<'a> {
    pub is_increment: bool,
    pub is_prefix: bool,
    pub target: Expr<'a>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponent,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Instanceof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Copy, Debug)]
pub struct Binary<'a, Op> {
    pub op: Op,
    pub left: Expr<'a>,
    pub right: Expr<'a>,
    pub position: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Conditional<'a> {
    pub test: Expr<'a>,
    pub consequent: Expr<'a>,
    pub alternate: Expr<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOp {
    Plain,
    Binary(BinaryOp),
    Logical(LogicalOp),
}

#[derive(Clone, Copy, Debug)]
pub struct Assign<'a> {
    pub op: AssignOp,
    pub target: Pattern<'a>,
    pub value: Expr<'a>,
    pub position: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum MemberKey<'a> {
    Named(Name),
    Computed(Expr<'a>),
    Private(ReferenceId),
}

#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub object: Expr<'a>,
    pub key: MemberKey<'a>,
    pub is_optional: bool,
    pub position: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct SuperMember<'a> {
    pub this: ReferenceId,
    pub home_object: ReferenceId,
    /// A string for `super.name`.
    pub key: Expr<'a>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub callee: Expr<'a>,
    pub arguments: &'a [Expr<'a>],
    pub is_optional: bool,
    /// Present if the callee is spelled `eval`: what the evaluated code inherits from this place.
    pub eval_context: Option<crate::Context>,
    /// The opening parenthesis of a call, or the `new`.
    pub position: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct SuperCall<'a> {
    pub this: ReferenceId,
    pub new_target: ReferenceId,
    /// The constructor whose parent is called.
    pub callee: ReferenceId,
    pub arguments: &'a [Expr<'a>],
    pub position: u32,
}

/// The target of a binding or an assignment.
#[derive(Clone, Copy, Debug)]
pub enum Pattern<'a> {
    /// An identifier without parentheses, which lends its name to an anonymous function.
    Identifier(ReferenceId),
    /// A member, an identifier in parentheses or, in sloppy code, a call that throws once it has been made.
    Expr(&'a Expr<'a>),
    Array(&'a ArrayPattern<'a>),
    Object(&'a ObjectPattern<'a>),
}

/// A pattern with the value that it takes in place of `undefined`.
#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    pub target: Pattern<'a>,
    pub default: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayPattern<'a> {
    /// `None` for an elision.
    pub elements: &'a [Option<Element<'a>>],
    pub rest: Option<Pattern<'a>>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct ObjectPattern<'a> {
    pub properties: &'a [(PropertyKey<'a>, Element<'a>)],
    pub rest: Option<Pattern<'a>>,
    pub position: u32,
}

impl Pattern<'_> {
    /// What the pre-parser has in place of a pattern.
    pub(crate) const UNBUILT: Self = Pattern::Expr(&Expr::Unbuilt(Shape::Other));
}
