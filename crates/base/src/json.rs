//! JSON that is exact at any size, and safe to show on a terminal.

use std::fmt::Display;

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::words::printable;

/// Something that prints as JSON already, such as an integer of any size.
#[derive(Clone)]
pub struct Raw<T = String>(pub T);

impl<T: Display> Serialize for Raw<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_string()).map_err(S::Error::custom)?.serialize(serializer)
    }
}

/// Numbers with their names, as an object that keeps their order.
pub struct Named<'a, Name, Number>(pub &'a [(Name, Number)]);

impl<Name: Serialize, Number: Display> Serialize for Named<'_, Name, Number> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, number)| (name, Raw(number))))
    }
}

/// On one line.
pub fn text(value: &(impl Serialize + ?Sized)) -> String {
    printable(&serde_json::to_string(value).expect("our own types have a form in JSON"))
        .into_owned()
}

/// For an object with one field that is too long to keep: all that stands before the value of that field.
pub fn opening(earlier_fields: &impl Serialize, name: &str) -> String {
    let earlier = fields(earlier_fields);
    format!("{{{earlier}{}{}:", if earlier.is_empty() { "" } else { "," }, text(name))
}

/// All that stands after it.
pub fn closing(later_fields: &impl Serialize) -> String {
    let later = fields(later_fields);
    format!("{}{later}}}", if later.is_empty() { "" } else { "," })
}

/// An object without its braces.
pub fn fields(object: &impl Serialize) -> String {
    let text = text(object);
    text[1..text.len() - 1].to_string()
}

/// The unproved statements under an answer. Most answers have none, and then no such field.
#[derive(Clone, Default, Serialize)]
pub struct RestsOn {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rests_on: Vec<&'static str>,
}
