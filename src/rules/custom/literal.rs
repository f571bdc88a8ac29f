//! Reading a position as it is shown, without the compiler. Programs ask about millions.

use crate::expr::{Name, Value};

/// The values of `names`, if `text` gives each of them a literal, once, and says nothing else.
pub(super) fn values(text: &str, names: &[Name]) -> Option<Vec<Value>> {
    let mut values = vec![None; names.len()];
    for assignment in text.split(';') {
        let (name, literal) = assignment.split_once('=')?;
        let place = names.iter().position(|it| it == name.trim_matches(' '))?;
        values[place].replace(value(literal.trim_matches(' '))?).is_none().then_some(())?;
    }
    values.into_iter().collect()
}

fn value(text: &str) -> Option<Value> {
    let within = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    if let Some(items) = within("[", "]") {
        let items = items.split(',').filter(|_| !items.is_empty());
        items.map(|it| integer(it).map(Value::Integer)).collect::<Option<_>>().map(Value::List)
    } else if let Some(members) = within("{", "}") {
        members
            .split(',')
            .map(|it| u8::try_from(integer(it)?).ok())
            .collect::<Option<_>>()
            .map(Value::Set)
    } else if text == "set()" {
        Some(Value::Set([].into_iter().collect()))
    } else {
        integer(text).map(Value::Integer)
    }
}

/// Python refuses a leading zero.
fn integer(text: &str) -> Option<i64> {
    let text = text.trim_matches(' ');
    let digits = text.trim_start_matches(['-', '+']);
    text.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
}
