//! Smith's value, which may be infinite.

use std::fmt;

use num_bigint::BigInt;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::json::{self, Raw};
use crate::words::joined;

/// The outcomes, as the numbers that users get.
pub const LOST: u8 = 0;
pub const WON: u8 = 1;
pub const DRAWN: u8 = 2;

/// A number, or with `Solver::draws` the value of a position that has no finite one.
///
/// It prints as `3` or as `inf{0,2}`. No integer ever stands for an infinite value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value<T = BigInt> {
    /// A number.
    Finite(T),
    /// An infinite value, with the finite values of the position's options, in order.
    Infinite(Vec<T>),
}

impl<T> Value<T> {
    /// The number, unless it is infinite.
    pub fn finite(self) -> Option<T> {
        match self {
            Self::Finite(number) => Some(number),
            Self::Infinite(_) => None,
        }
    }

    /// For a question that gives only numbers. `general` is the method that gives any value.
    #[doc(hidden)]
    pub fn into_number(self, general: &str) -> Result<T> {
        self.finite().ok_or_else(|| {
            Error::bad_input(format!("a value is infinite; `{general}` gives such a value"))
        })
    }

    /// The same value in another type of integer.
    #[doc(hidden)]
    pub fn cast<U: From<T>>(self) -> Value<U> {
        match self {
            Self::Finite(number) => Value::Finite(number.into()),
            Self::Infinite(options) => Value::Infinite(options.into_iter().map(U::from).collect()),
        }
    }

    /// The number itself, or those of the options.
    #[doc(hidden)]
    pub fn integers(&self) -> &[T] {
        match self {
            Self::Finite(number) => std::slice::from_ref(number),
            Self::Infinite(options) => options,
        }
    }
}

impl<T: fmt::Display> Value<T> {
    /// As an item of a list in JSON.
    #[doc(hidden)]
    pub fn json(&self) -> String {
        match self {
            Self::Finite(number) => number.to_string(),
            Self::Infinite(_) => json::text(&self.json_fields()),
        }
    }

    #[doc(hidden)]
    pub fn json_fields(&self) -> ValueFields {
        let raw = |number: &T| Raw(number.to_string());
        match self {
            Self::Finite(number) => ValueFields { value: Some(raw(number)), infinite: None },
            Self::Infinite(options) => {
                ValueFields { value: None, infinite: Some(options.iter().map(raw).collect()) }
            }
        }
    }
}

/// A value as the fields of an object in JSON. The default is one that is not known.
#[derive(Default, Serialize)]
pub struct ValueFields {
    value: Option<Raw>,
    #[serde(skip_serializing_if = "Option::is_none")]
    infinite: Option<Vec<Raw>>,
}

impl<T: fmt::Display> fmt::Display for Value<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(number) => number.fmt(f),
            Self::Infinite(options) => write!(f, "inf{{{}}}", joined(options, ",")),
        }
    }
}
