//! The outlines of expressions, patterns and classes.

use super::outline::{Node, line};
use super::{Listing, keyword};
use crate::ast::*;

fn each<'a>(expressions: &'a [Expr<'a>]) -> impl Iterator<Item = Node<'a>> {
    expressions.iter().copied().map(Node::Expr)
}

fn at<'a>(label: &str, position: u32, children: impl IntoIterator<Item = Node<'a>>) -> Node<'a> {
    line(format!("{label} at {position}"), children)
}

impl<'a> Listing<'a> {
    pub(super) fn expression(&self, expr: Expr<'a>) -> Node<'a> {
        let text = |name| self.tree.names.display(name);
        let literal = |value: &dyn std::fmt::Display| line(format!("LITERAL {value}"), []);
        match expr {
            Expr::Null => literal(&"null"),
            Expr::Boolean(value) => literal(&value),
            Expr::Number(value) => literal(&format!("{value:?}").trim_end_matches(".0").replace("inf", "Infinity")),
            Expr::BigInt(digits) => literal(&format!("{}n", text(digits))),
            Expr::String(name) => literal(&self.quoted(name)),
            Expr::RegExp { pattern, flags } => line(format!("REGEXP LITERAL /{}/{}", text(pattern), text(flags)), []),
            Expr::Template(template) => self.template(template),
            Expr::TaggedTemplate(call) => {
                at("TAGGED TEMPLATE", call.position, [Node::Expr(call.tag), self.template(&call.template)])
            }
            Expr::Identifier(id) | Expr::This(id) | Expr::NewTarget(id) => Node::Proxy(id),
            Expr::ImportMeta => line("IMPORT META", []),
            Expr::Array(list) => at("ARRAY LITERAL", list.position, each(list.items)),
            Expr::Object(object) => line("OBJECT LITERAL", object.properties.iter().map(|&each| self.property(each))),
            Expr::Function(function) => Node::Function(function),
            Expr::Class(class) => self.class(class),
            Expr::Unary(node) => at(&keyword(node.op), node.position, [Node::Expr(node.operand)]),
            Expr::Update(node) => {
                let time = if node.is_prefix { "PRE" } else { "POST" };
                let step = if node.is_increment { "INCREMENT" } else { "DECREMENT" };
                at(&format!("{time} {step}"), node.position, [Node::Expr(node.target)])
            }
            Expr::Binary(node) => at(&keyword(node.op), node.position, [node.left, node.right].map(Node::Expr)),
            Expr::Logical(node) => at(&keyword(node.op), node.position, [node.left, node.right].map(Node::Expr)),
            Expr::PrivateIn(name, &object) => line("IN", [Node::Proxy(name), Node::Expr(object)]),
            Expr::Conditional(node) => {
                let parts = [("CONDITION", node.test), ("THEN", node.consequent), ("ELSE", node.alternate)];
                line("CONDITIONAL", parts.map(|(role, expr)| Node::Expr(expr).role(role)))
            }
            Expr::Assign(node) => {
                let label = match node.op {
                    AssignOp::Plain => "ASSIGN".into(),
                    AssignOp::Binary(op) => format!("ASSIGN_{}", keyword(op)),
                    AssignOp::Logical(op) => format!("ASSIGN_{}", keyword(op)),
                };
                at(&label, node.position, [Node::Pattern(node.target), Node::Expr(node.value)])
            }
            Expr::Sequence(list) => at("COMMA", list.position, each(list.items)),
            Expr::Member(node) => {
                let key = match node.key {
                    MemberKey::Named(name) => PropertyKey::Named(name),
                    MemberKey::Computed(key) => PropertyKey::Computed(key),
                    MemberKey::Private(name) => PropertyKey::Private(name),
                };
                let label = if node.is_optional { "OPTIONAL PROPERTY" } else { "PROPERTY" };
                at(label, node.position, [Node::Expr(node.object), self.key(key)])
            }
            Expr::SuperMember(node) => at("SUPER PROPERTY", node.position, [Node::Expr(node.key).role("KEY")]),
            Expr::Call(call) | Expr::New(call) => {
                let label = match expr {
                    Expr::New(_) => "CALL NEW",
                    _ if call.is_optional => "OPTIONAL CALL",
                    _ if call.eval_context.is_some() => "CALL EVAL",
                    _ => "CALL",
                };
                at(label, call.position, [Node::Expr(call.callee)].into_iter().chain(each(call.arguments)))
            }
            Expr::SuperCall(call) => at("SUPER CALL", call.position, each(call.arguments)),
            Expr::OptionalChain(&chain) => Node::Expr(chain).role("OPTIONAL CHAIN"),
            Expr::Yield(operand) => line("YIELD", operand.copied().map(Node::Expr)),
            Expr::YieldStar(&operand, position) => at("YIELD STAR", position, [Node::Expr(operand)]),
            Expr::Await(&operand) => Node::Expr(operand).role("AWAIT"),
            Expr::ImportCall(list) => at("IMPORT CALL", list.position, each(list.items)),
            Expr::NativeCall(name, list) => {
                at(&format!("CALL RUNTIME {}", text(name)), list.position, each(list.items))
            }
            Expr::Spread(&operand) => Node::Expr(operand).role("SPREAD"),
            Expr::Elision => line("ELISION", []),
            Expr::Unbuilt(_) => unreachable!("only the pre-parser leaves nodes unbuilt"),
        }
    }

    fn template(&self, template: &Template<'a>) -> Node<'a> {
        let mut substitutions = each(template.substitutions);
        let parts = template.strings.iter().flat_map(|string| {
            let span = line(format!("SPAN {}", self.quoted(string.cooked.unwrap_or(string.raw))), []);
            [span].into_iter().chain(substitutions.next())
        });
        line("TEMPLATE LITERAL", parts)
    }

    fn key(&self, key: PropertyKey<'a>) -> Node<'a> {
        match key {
            PropertyKey::Named(name) => line(format!("NAME {}", self.quoted(name)), []),
            PropertyKey::Computed(key) => Node::Expr(key).role("KEY"),
            PropertyKey::Private(name) => Node::Proxy(name).role("PRIVATE NAME"),
        }
    }

    fn method(&self, prefix: &str, key: PropertyKey<'a>, function: &'a Function<'a>) -> Node<'a> {
        line(format!("{prefix}{}", keyword(function.signature.kind)), [self.key(key), Node::Function(function)])
    }

    fn property(&self, property: Property<'a>) -> Node<'a> {
        match property {
            Property::Value(key, value) => line("PROPERTY", [self.key(key), Node::Expr(value)]),
            Property::Method(key, function) => self.method("", key, function),
            Property::Prototype(value) => Node::Expr(value).role("PROTOTYPE"),
            Property::Spread(value) => Node::Expr(value).role("SPREAD"),
        }
    }

    pub(super) fn class(&self, class: &'a Class<'a>) -> Node<'a> {
        let name = class.name.map(|name| self.key(PropertyKey::Named(name)));
        let heritage = class.heritage.map(|heritage| Node::Expr(heritage).role("EXTENDS"));
        let constructor = class.constructor.map(|function| Node::Function(function).role("CONSTRUCTOR"));
        let members = constructor.into_iter().chain(class.members.iter().map(|member| self.class_member(member)));
        let parts = name.into_iter().chain(heritage).chain([Node::Scope(class.body_scope, members.collect())]);
        at("CLASS LITERAL", class.start, [Node::Scope(class.scope, parts.collect())])
    }

    fn class_member(&self, member: &ClassMember<'a>) -> Node<'a> {
        let prefix = if member.is_static { "STATIC " } else { "" };
        match member.kind {
            ClassMemberKind::Method(key, function) => self.method(prefix, key, function),
            ClassMemberKind::Field(key, value) => {
                let value = value.map(|(scope, value)| Node::Scope(scope, vec![Node::Expr(value)]));
                line(format!("{prefix}FIELD"), [self.key(key)].into_iter().chain(value))
            }
            ClassMemberKind::StaticBlock(block) => Node::block(block).role("STATIC BLOCK"),
        }
    }

    pub(super) fn pattern(&self, pattern: Pattern<'a>) -> Node<'a> {
        let rest = |rest: Option<Pattern<'a>>| rest.map(|rest| Node::Pattern(rest).role("REST"));
        let element = |element: Element<'a>| with_default(Node::Pattern(element.target), element.default);
        match pattern {
            Pattern::Identifier(id) => Node::Proxy(id),
            Pattern::Expr(&target) => Node::Expr(target),
            Pattern::Array(array) => {
                let elements = array.elements.iter().map(|each| each.map_or(Node::Expr(Expr::Elision), element));
                at("ARRAY PATTERN", array.position, elements.chain(rest(array.rest)))
            }
            Pattern::Object(object) => {
                let properties = object.properties.iter();
                let properties = properties.map(|&(key, value)| line("PROPERTY", [self.key(key), element(value)]));
                at("OBJECT PATTERN", object.position, properties.chain(rest(object.rest)))
            }
        }
    }

    pub(super) fn parameters(&self, code: &Code<'a>) -> Option<Node<'a>> {
        let declared = |target| match target {
            Pattern::Identifier(id) => self.tree.scopes[id].variable,
            _ => None,
        };
        let parameter = |target| {
            declared(target).map_or(Node::Pattern(target), |id| line(format!("VAR {}", self.variable(id)), []))
        };
        let plain = code.parameters.iter().map(|each| with_default(parameter(each.target), each.default));
        let parameters: Vec<_> = plain.chain(code.rest.map(|rest| parameter(rest).role("REST"))).collect();
        (!parameters.is_empty()).then(|| line("PARAMS", parameters))
    }
}

fn with_default<'a>(target: Node<'a>, default: Option<Expr<'a>>) -> Node<'a> {
    match default {
        Some(default) => line("WITH DEFAULT", [target, Node::Expr(default)]),
        None => target,
    }
}
