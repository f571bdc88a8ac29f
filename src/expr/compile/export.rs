//! Values on their way out of compiled code, as words that describe themselves.

use super::{Compiler, Flow, Garbage, Int, Val};
use crate::expr::{Members, Value};

const INTEGER: u64 = 0;
const SET: u64 = 1;
const LIST: u64 = 2;
const TUPLE: u64 = 3;

fn tag(tag: u64) -> Int {
    Int::known(tag.cast_signed())
}

impl Compiler<'_> {
    /// Puts a value out. An unset one goes as the empty tuple.
    pub(in crate::expr) fn export(&mut self, value: &Val) -> Flow<()> {
        match value {
            Val::Int(int) => self.put(&[tag(INTEGER), *int]),
            Val::Set(set) => {
                self.put(&[tag(SET), set[0].bits, set[1].bits, set[2].bits, set[3].bits])
            }
            Val::Tuple(items) => {
                self.put(&[tag(TUPLE), Int::of(items.len())])?;
                items.iter().try_for_each(|item| self.export(item))
            }
            Val::Fixed(_) | Val::List(_) => {
                let list = self.in_memory(&value.lent())?;
                self.put(&[tag(LIST), list.length])?;
                self.count_up(Garbage::Kept, (Int::ZERO, list.length), &mut |this, at| {
                    this.item(&list, at).and_then(|it| this.export(&it))
                })
            }
            Val::Maybe(flag, value) => {
                let export = |this: &mut Self, value: &Val| this.export(value).map(|()| Val::Unset);
                let test = |this: &mut Self, unset| this.jump_if((*flag, false), unset, Val::Unset);
                self.choose(test, |it| export(it, value), |it| export(it, &Val::Unset)).map(drop)
            }
            Val::Lazy(_) | Val::Unset => self.put(&[tag(TUPLE), Int::ZERO]),
        }
    }
}

/// Reads a value from the front of `words`.
pub(in crate::expr) fn decode(words: &mut &[u64]) -> Option<Value> {
    let (&tag, &first) = (words.split_off_first()?, words.split_off_first()?);
    Some(match tag {
        INTEGER => Value::Integer(first.cast_signed()),
        SET => {
            let rest = words.split_off(..3)?;
            Value::Set(Members([first, rest[0], rest[1], rest[2]]))
        }
        _ => {
            let items = (0..first).map(|_| decode(words)).collect::<Option<_>>()?;
            if tag == LIST { Value::List(items) } else { Value::Tuple(items) }
        }
    })
}
