//! The methods that wrap a string in an HTML element.

use camshaft_runtime::*;

macro_rules! markup {
    ($name:literal, $tag:literal) => {
        Definition::method($name, 0, |vm, args| html::wrap(vm, args, $tag, None))
    };
    ($name:literal, $tag:literal, $attribute:literal) => {
        Definition::method($name, 1, |vm, args| html::wrap(vm, args, $tag, Some($attribute)))
    };
}
pub(super) use markup;

/// <https://tc39.es/ecma262/#sec-createhtml>
pub fn wrap(vm: &mut Vm, args: Args, tag: &str, attribute: Option<&str>) -> Completion {
    let (contents, mut text) = (super::this_string(vm, args)?, StringBuilder::new());
    text.push_str(&format!("<{tag}"));
    if let Some(attribute) = attribute {
        text.push_str(&format!(" {attribute}=\""));
        for unit in args.get(0).to_string(vm)?.chars(vm).iter() {
            if unit == b'"'.into() { text.push_str("&quot;") } else { text.push_unit(unit) }
        }
        text.push_str("\"");
    }
    text.push_str(">");
    text.push_string(vm, contents);
    text.push_str(&format!("</{tag}>"));
    Ok(text.finish(vm)?.into())
}
