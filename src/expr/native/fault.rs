//! The ways in which compiled code stops early.

use crate::base::{Error, ErrorKind, grouped, quoted};
use crate::expr::syntax::{Name, Span};

/// Each comes with an operand: the index, the member, the limit.
#[derive(Clone, Debug)]
pub(in crate::expr) enum Fault {
    Overflow,
    ZeroDivisor,
    Index,
    Member,
    Steps(i64),
    Memory,
    Unpack(usize),
    Unset(Name),
    Said(String),
    /// The output needs a larger buffer.
    Full,
    /// Something about this variable does not fit its packing.
    Outgrown {
        variable: usize,
        misfit: Misfit,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    /// The operand, as the value or as a member or item.
    Value,
    /// The operand, as the length.
    Length,
    /// The order of the items.
    Order,
    /// The operand, as an item in unary, or the sum of them all.
    Sum,
}

/// A fault that has happened.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(in crate::expr) fault: Fault,
    pub(in crate::expr) operand: i64,
    pub(in crate::expr) span: Option<Span>,
}

impl Failure {
    /// The error, whose message ends with `context`.
    pub(crate) fn error(&self, kind: ErrorKind, context: &str) -> Error {
        let operand = self.operand;
        let (cause, help) = match &self.fault {
            Fault::Overflow => (
                "integer overflow".to_owned(),
                "integers have 64 bits; bound the game with `if` or `ends`",
            ),
            Fault::ZeroDivisor => ("division by zero".to_owned(), "test the divisor first"),
            Fault::Index => {
                (format!("the index {operand} is out of range"), "compare it with `len` first")
            }
            Fault::Member => (
                format!("a set cannot hold {operand}"),
                "members run from 0 to 255; use a list for others",
            ),
            Fault::Steps(most) => (
                format!("more than the limit of {} steps", grouped(most.unsigned_abs())),
                "check that this loop ends",
            ),
            Fault::Full => {
                let error = Error::new(
                    ErrorKind::Limit,
                    format!("the results do not fit in memory{context}"),
                );
                return error.help("raise --memory, or start from a smaller position");
            }
            Fault::Memory => (
                "the lists outgrow the limit of 256 MiB".to_owned(),
                "check that their lengths are meant",
            ),
            Fault::Unpack(names) => (
                format!("{operand} values do not unpack into {names} names"),
                "index the list instead",
            ),
            Fault::Unset(name) => (
                format!("{} has no value yet", quoted(name)),
                "assign it on every path that leads here",
            ),
            Fault::Said(cause) => (cause.clone(), "rule that case out with `if`"),
            Fault::Outgrown { .. } => {
                ("the position outgrows its packing".to_owned(), "load the game anew")
            }
        };
        Span::blame(self.span.as_ref(), Error::new(kind, format!("{cause}{context}")).help(help))
    }
}
