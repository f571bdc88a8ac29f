//! The expressions of a definition: literals and the names of parameters. It knows no game.

use indexmap::IndexMap;

use crate::base::{Error, Result, quoted};

/// What a parameter or an expression holds. A boolean is 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    /// An integer.
    Integer(i64),
    /// A list of integers.
    List(Vec<i64>),
}

/// The parameters that an expression can name.
pub(crate) type Scope = IndexMap<String, Value>;

impl Value {
    pub(crate) fn integer(self) -> Result<i64> {
        match self {
            Self::Integer(integer) => Ok(integer),
            Self::List(_) => Err(Error::input("expected an integer, found a list")
                .help("give one integer, without brackets or commas")),
        }
    }

    pub(crate) fn list(self) -> Result<Vec<i64>> {
        match self {
            Self::List(list) => Ok(list),
            Self::Integer(integer) => Err(Error::input("expected a list, found an integer")
                .help(format!("a list of one is written `[{integer}]`"))),
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::List(list) => write!(f, "{list:?}"),
        }
    }
}

/// The value of a literal, a name, or a list of either.
pub(crate) fn evaluate(text: &str, scope: &Scope) -> Result<Value> {
    let text = text.trim();
    let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let Some(items) = inside.or(text.contains(',').then_some(text)) else {
        return atom(text, scope);
    };
    let items = items.trim().split_terminator(',');
    items.map(|item| atom(item.trim(), scope)?.integer()).collect::<Result<_>>().map(Value::List)
}

fn atom(text: &str, scope: &Scope) -> Result<Value> {
    if let Some(value) = scope.get(text) {
        return Ok(value.clone());
    }
    let is_word = text.chars().all(|it| it.is_alphanumeric() || it == '_');
    match text {
        "True" => Ok(Value::Integer(1)),
        "False" => Ok(Value::Integer(0)),
        _ if is_word && text.starts_with(char::is_alphabetic) => {
            Err(Error::unknown("parameter", text, &scope.keys().collect::<Vec<_>>()))
        }
        _ => text.replace('_', "").parse().map(Value::Integer).map_err(|_| {
            Error::input(format!("cannot read {}", quoted(text)))
                .help("write a 64-bit integer, a parameter's name, or a list such as `[3, 4, n]`")
        }),
    }
}
